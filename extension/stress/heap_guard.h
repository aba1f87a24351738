// Catches any allocation or release of memory on the audio thread.
#pragma once

namespace earshot::stress {

// While one lives, any use of the heap by its thread ends the program.
class HeapGuard {
 public:
  HeapGuard();
  HeapGuard(const HeapGuard&) = delete;
  HeapGuard& operator=(const HeapGuard&) = delete;
  ~HeapGuard();
};

}  // namespace earshot::stress
