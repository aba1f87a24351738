#include "propagation/motion/doppler.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "layouts.h"

namespace earshot::rays {
namespace {

namespace Query = layout::DopplerQuery;
namespace Heard = layout::HeardDelay;
namespace Table = layout::TapTable;
namespace Tap = layout::Tap;

// Later than this, a sound is out of step with what is seen. One that is early is not.
constexpr double kMostLagSeconds = 0.5;
// An echo that has drifted further from the direct sound jumps back, which the renderer crossfades.
constexpr double kMostEchoDriftSeconds = 0.1;
// A smaller drift is made up at this rate, which is under 2 cents.
constexpr double kEchoReturnRate = 1e-3;
constexpr double kLongestReturnSeconds = 0.1;
// Apart from the keys of taps.
constexpr double kStraightKey = -1, kFirstLateKey = -2;

class Steering {
 public:
  Steering(std::span<const double> query, std::span<const double> before, std::span<double> after)
      : query_(query), before_(before), next_(after.data()) {}

  bool startWithStraightPath() {
    const double seconds = query_[Query::straightSeconds], rate = query_[Query::straightRate];
    const double heard = carriedOn(kStraightKey, seconds, rate, query_[Query::directFollowsRate] != 0);
    lag_ = heard - seconds;
    note(kStraightKey, seconds, rate, heard);
    return heard >= 0 && lag_ <= kMostLagSeconds;
  }

  void steer(double key, double& seconds, double& rate, bool isEcho) {
    double heard = carriedOn(key, seconds, rate, query_[isEcho ? Query::echoesFollowRate : Query::directFollowsRate]);
    const double drift = heard - seconds - lag_;
    const double step = kEchoReturnRate * std::clamp(query_[Query::elapsedSeconds], 0.0, kLongestReturnSeconds);
    if (heard < 0 || std::abs(drift) > kMostEchoDriftSeconds) {
      heard -= drift;
    } else if (isEcho) {
      heard -= std::clamp(drift, -step, step);
    }
    heard = std::max(heard, 0.0);
    note(key, seconds, rate, heard);
    seconds = heard;
    rate = std::clamp(rate * query_[Query::strength], -1.0, 0.5);
  }

 private:
  double carriedOn(double key, double seconds, double rate, bool followsRate) const {
    for (size_t at = 0; at + Heard::stride <= before_.size(); at += Heard::stride) {
      const double* row = &before_[at];
      if (row[Heard::key] != key) continue;
      const double change = followsRate ? (row[Heard::rate] + rate) / 2 * query_[Query::elapsedSeconds]
                                        : seconds - row[Heard::trueSeconds];
      return row[Heard::heardSeconds] + query_[Query::strength] * change;
    }
    return seconds + lag_;
  }

  void note(double key, double seconds, double rate, double heard) {
    next_[Heard::key] = key;
    next_[Heard::trueSeconds] = seconds;
    next_[Heard::rate] = rate;
    next_[Heard::heardSeconds] = heard;
    next_ += Heard::stride;
  }

  std::span<const double> query_, before_;
  double* next_;
  double lag_ = 0;
};

}  // namespace

bool steerDelays(std::span<double> table, std::span<const double> query, std::span<const double> before,
                 std::span<double> after) {
  const size_t count = (table.size() - Table::taps) / Tap::stride;
  if (after.size() < (count + Heard::extraRows) * Heard::stride)
    throw std::invalid_argument("there is no row for each delay");
  Steering steering(query, before, after);
  if (!steering.startWithStraightPath()) return false;
  steering.steer(kFirstLateKey - table[Table::lateKey], table[Table::lateOnsetSeconds], table[Table::lateOnsetRate],
                 false);
  for (size_t index = 0; index < count; ++index) {
    double* tap = &table[Table::taps + index * Tap::stride];
    steering.steer(tap[Tap::key], tap[Tap::delaySeconds], tap[Tap::delayRate],
                   tap[Tap::key] >= query[Query::firstEchoKey]);
  }
  return true;
}

}  // namespace earshot::rays
