#pragma once

#if defined(__linux__)
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace earshot::bridge {

// Makes the calling thread give way to the game's. Otherwise, waking it can take the core from the thread that did.
inline void runInBackground([[maybe_unused]] int niceness) {
#if defined(__linux__)
  const sched_param none{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, gettid()) + niceness);
#endif
}

}  // namespace earshot::bridge
