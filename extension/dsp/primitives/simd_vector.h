// The vector type of the instruction set being compiled. For `*.simd.cpp` files only.
#pragma once

#include <utility>
#include <xsimd/xsimd.hpp>

namespace earshot::dsp::EARSHOT_ISA {

using Floats = xsimd::batch<float>;
inline constexpr int kLanes = Floats::size;

inline Floats load(const float* from) { return Floats::load_unaligned(from); }
inline void store(float* to, Floats value) { value.store_unaligned(to); }

template <typename Vector = Floats>
Vector laneNumbers() {
  static constexpr float kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return Vector::load_unaligned(kNumbers);
}

// A loop that is certain to be unrolled, so that the arrays it indexes stay in registers.
template <int kCount, typename Body>
[[gnu::always_inline]] inline void unrolled(Body&& body) {
#pragma GCC unroll 32
  for (int i = 0; i < kCount; ++i) body(i);
}

}  // namespace earshot::dsp::EARSHOT_ISA
