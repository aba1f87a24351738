// What a trace learns about a place, and hands on to the next. With it a thin batch is as good, ray for ray, as a whole
// one.
#pragma once

#include <limits>

#include "propagation/reverb/weight_window.h"

namespace earshot::rays {

// How many rays a budget of casts pays for. Tracing until the budget is spent ends on a long ray more often than on a
// short one, which inflates the tail of a batch of few rays. So their number is fixed beforehand where it can be.
class RayQuota {
 public:
  void begin(double budgetCasts, size_t castCount) {
    firstCast_ = castCount;
    mostCasts_ = casts_ > 0 ? kOverrunFactor * budgetCasts : budgetCasts;
    mostRays_ = casts_ > 0 ? std::round(budgetCasts * rays_ / casts_) : std::numeric_limits<double>::infinity();
  }
  bool allows(size_t rayCount, size_t castCount) const {
    return rayCount == 0 ||
           (static_cast<double>(rayCount) < mostRays_ && static_cast<double>(castCount - firstCast_) < mostCasts_);
  }
  void end(size_t rayCount, size_t castCount) {
    rays_ += static_cast<double>(rayCount);
    casts_ += static_cast<double>(castCount - firstCast_);
  }
  void fade(double kept) {
    rays_ *= kept;
    casts_ *= kept;
  }

 private:
  // For rays that have become longer. Chosen by hand. Less ends on a long ray more often; more lengthens a tick.
  static constexpr double kOverrunFactor = 4;

  double rays_ = 0, casts_ = 0;
  double mostRays_ = 0, mostCasts_ = 0;
  size_t firstCast_ = 0;
};

struct TraceHistory {
  // For a trace of so many casts that follows this one.
  TraceHistory faded(double casts) const {
    // About half of a whole batch. Chosen by hand. More is steadier, and adapts later to another room.
    constexpr double kRememberedCasts = 12000;
    const double kept = kRememberedCasts / (kRememberedCasts + casts);
    TraceHistory next = *this;
    next.window.fade(static_cast<float>(kept));
    for (RayQuota& quota : next.quotas) quota.fade(kept);
    return next;
  }

  WeightWindow window;
  // For the rays through no wall, one and two.
  std::array<RayQuota, 3> quotas;
  // It picks each ray's octave, so that the octaves take fair turns however few rays a batch has.
  size_t followedCount = 0;
};

}  // namespace earshot::rays
