// The benchmarks' clock.
#pragma once

#include <ctime>

namespace earshot::bench {

// Pass a CPU-time clock, so that other programs do not count.
inline double microsecondsOf(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1e6 + time.tv_nsec / 1e3;
}

}  // namespace earshot::bench
