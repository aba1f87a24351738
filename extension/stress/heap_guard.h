#pragma once

namespace earshot::stress {

// While one lives, its thread ends the program by taking from the heap or giving back to it, in any way.
class HeapGuard {
 public:
  HeapGuard();
  HeapGuard(const HeapGuard&) = delete;
  HeapGuard& operator=(const HeapGuard&) = delete;
  ~HeapGuard();
};

}  // namespace earshot::stress
