// Follows the offset between game time and audio time.
#include "dsp/voice/table_clock.h"

#include <algorithm>
#include <cmath>

namespace earshot::dsp {

double TableClock::audioSeconds(double tableSeconds, double nowSeconds) {
  // A larger error means that a clock has jumped, and the offset is reset. Chosen by hand: smaller takes late ticks for
  // jumps, and larger leaves a real jump to be corrected slowly.
  constexpr double kResyncSeconds = 0.2;
  // For each table. Chosen by hand: larger follows drift sooner, and lets more jitter into the pitch.
  constexpr double kShareOfError = 0.05;
  // Half a percent of a tick, which is under a cent of pitch at 30 m/s. Larger corrects sooner, with more wobble.
  constexpr double kMaxStepSeconds = 0.00025;
  const double error = nowSeconds - tableSeconds - offsetSeconds_;
  const bool isRunning = std::abs(error) < kResyncSeconds && tableSeconds != lastTableSeconds_;
  lastTableSeconds_ = tableSeconds;
  if (!isRunning) {
    offsetSeconds_ = nowSeconds - tableSeconds;
    return nowSeconds;
  }
  offsetSeconds_ += std::clamp(kShareOfError * error, -kMaxStepSeconds, kMaxStepSeconds);
  return tableSeconds + offsetSeconds_;
}

}  // namespace earshot::dsp
