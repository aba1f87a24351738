// Hooks the sanitizers' allocator for HeapGuard.
#include "stress/heap_guard.h"

#include <sanitizer/common_interface_defs.h>

#include <cstdio>
#include <cstdlib>

// Both sanitizers own the heap and offer this, but GCC 12 ships no header for it.
extern "C" int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, size_t),
                                                         void (*)(const volatile void*));

namespace earshot::stress {
namespace {

thread_local bool isGuarded = false;

void failIfGuarded(const char* action) {
  if (!isGuarded) return;
  isGuarded = false;
  std::fprintf(stderr, "HeapGuard: the audio thread %s memory\n", action);
  __sanitizer_print_stack_trace();
  std::_Exit(1);
}

[[maybe_unused]] const int kHooks =
    __sanitizer_install_malloc_and_free_hooks([](const volatile void*, size_t) { failIfGuarded("allocates"); },
                                              [](const volatile void*) { failIfGuarded("frees"); });

}  // namespace

HeapGuard::HeapGuard() { isGuarded = true; }
HeapGuard::~HeapGuard() { isGuarded = false; }

}  // namespace earshot::stress
