// Scales the change of each delay from one tap table to the next, and limits how far it drifts from the true delay.
#include "propagation/motion/doppler.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "constants.h"
#include "layouts.h"

namespace earshot::rays {
namespace {

namespace Query = layout::DopplerQuery;
namespace Heard = layout::HeardDelay;
namespace Table = layout::TapTable;
namespace Tap = layout::Tap;

// Later than this, a sound is out of step with what is seen. One that is early is not. Chosen by hand. More keeps the
// pitch steady for longer before the delays jump back.
constexpr double kMaxLagSeconds = 0.5;
// A reflection that has drifted further from the direct sound jumps back, which the renderer crossfades. Chosen by
// hand. More jumps less often, but lets the pattern of reflections go wrong.
constexpr double kMaxReflectionDriftSeconds = 0.1;
// A smaller drift is made up at this many seconds a second, which shifts the pitch by under 2 cents. Chosen by hand.
// More returns sooner, and detunes more.
constexpr double kReflectionReturnRate = 1e-3;
// No more elapsed time than this counts towards one such step. Chosen by hand. More lets a late tick make an audible
// step.
constexpr double kLongestReturnSeconds = 0.1;
// Keys that no tap has.
constexpr double kStraightKey = -1, kFirstLateKey = -2;

class DelaySteering {
 public:
  DelaySteering(std::span<const double> query, std::span<const double> previous, std::span<double> next)
      : query_(query), previous_(previous), next_(next.data()) {}

  bool startWithStraightPath() {
    const double seconds = query_[Query::straightSeconds], rate = query_[Query::straightRate];
    const double heard = continuedDelay(kStraightKey, seconds, rate, query_[Query::directFollowsRate] != 0);
    lag_ = heard - seconds;
    record(kStraightKey, seconds, rate, heard);
    return heard >= 0 && lag_ <= kMaxLagSeconds;
  }

  void steer(double key, double& seconds, double& rate, bool isReflection) {
    double heard = continuedDelay(key, seconds, rate,
                                  query_[isReflection ? Query::reflectionsFollowRate : Query::directFollowsRate]);
    const double drift = heard - seconds - lag_;
    const double step = kReflectionReturnRate * std::clamp(query_[Query::elapsedSeconds], 0.0, kLongestReturnSeconds);
    if (heard < 0 || std::abs(drift) > kMaxReflectionDriftSeconds) {
      heard -= drift;
    } else if (isReflection) {
      heard -= std::clamp(drift, -step, step);
    }
    heard = std::max(heard, 0.0);
    record(key, seconds, rate, heard);
    seconds = heard;
    rate = std::clamp(rate * query_[Query::strength], kMinDelayRate, kMaxDelayRate);
  }

 private:
  double continuedDelay(double key, double seconds, double rate, bool followsRate) const {
    for (size_t at = 0; at + Heard::stride <= previous_.size(); at += Heard::stride) {
      const double* row = &previous_[at];
      if (row[Heard::key] != key) continue;
      const double change = followsRate ? (row[Heard::rate] + rate) / 2 * query_[Query::elapsedSeconds]
                                        : seconds - row[Heard::trueSeconds];
      return row[Heard::heardSeconds] + query_[Query::strength] * change;
    }
    return seconds + lag_;
  }

  void record(double key, double seconds, double rate, double heard) {
    next_[Heard::key] = key;
    next_[Heard::trueSeconds] = seconds;
    next_[Heard::rate] = rate;
    next_[Heard::heardSeconds] = heard;
    next_ += Heard::stride;
  }

  std::span<const double> query_, previous_;
  double* next_;
  double lag_ = 0;
};

}  // namespace

bool steerDelays(std::span<double> table, std::span<const double> query, std::span<const double> previous,
                 std::span<double> next) {
  const size_t room = (table.size() - Table::taps) / Tap::stride;
  if (!(table[Table::tapCount] >= 0 && table[Table::tapCount] <= static_cast<double>(room)))
    throw std::invalid_argument("the tap table is shorter than its tap count says");
  const auto count = static_cast<size_t>(table[Table::tapCount]);
  if (next.size() < (count + Heard::extraRows) * Heard::stride)
    throw std::invalid_argument("there is no row for each delay");
  DelaySteering steering(query, previous, next);
  if (!steering.startWithStraightPath()) return false;
  steering.steer(kFirstLateKey - table[Table::reverbKey], table[Table::reverbDelaySeconds],
                 table[Table::reverbDelayRate], false);
  for (size_t index = 0; index < count; ++index) {
    double* tap = &table[Table::taps + index * Tap::stride];
    steering.steer(tap[Tap::key], tap[Tap::delaySeconds], tap[Tap::delayRate],
                   tap[Tap::key] >= query[Query::firstReflectionKey]);
  }
  return true;
}

}  // namespace earshot::rays
