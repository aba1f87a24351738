// glibc keeps every free page that lies below one in use, and up to 64 MB at the top of each thread's arena.
// `malloc_trim` returns only the former. The setting that would return the latter is the whole game's, so it is left
// alone.
#include "godot/threads/free_pages.h"

#include <cstdlib>
#include <vector>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace earshot::bridge {

void returnFreePages() {
#if defined(__GLIBC__)
  // The blocks are never written. They must use up the arena's gaps and then its top, which one more block then pins.
  constexpr size_t kBlockBytes = 1 << 20, kBlocks = 512;
  std::vector<void*> blocks(kBlocks);
  for (void*& block : blocks) block = std::malloc(kBlockBytes);
  void* const volatile pin = std::malloc(kBlockBytes);
  for (void* block : blocks) std::free(block);
  malloc_trim(0);
  std::free(pin);
#endif
}

}  // namespace earshot::bridge
