// Asks for memory ahead of its use. Many voices do not fit in the cache, and waiting for each line in turn is slow.
#pragma once

#include <cstddef>

namespace earshot::dsp {

template <typename T>
[[gnu::always_inline]] inline void prefetch(const T* first, size_t count = 1) {
  constexpr size_t kLineBytes = 64;
  for (size_t offset = 0; offset < count * sizeof(T); offset += kLineBytes)
    __builtin_prefetch(reinterpret_cast<const char*>(first) + offset);
}

}  // namespace earshot::dsp
