// Thread priority on each platform.
#include "godot/threads/thread_priority.h"

#if defined(__linux__)
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#elif defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#endif

namespace earshot::bridge {

// On macOS a new thread already ranks below the main one.
void runInBackground([[maybe_unused]] int niceness) {
#if defined(__linux__)
  const sched_param none{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);
  // gettid() came only with glibc 2.30.
  const auto thread = static_cast<id_t>(syscall(SYS_gettid));
  setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + niceness);
#elif defined(_WIN32)
  // A lower priority would get no time at all from a busy game. This only forgoes the rise that waking gives.
  SetThreadPriorityBoost(GetCurrentThread(), TRUE);
#endif
}

}  // namespace earshot::bridge
