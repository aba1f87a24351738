// Parameter smoothing, against clicks.
//
// A Ramp gives one point for each block, and a Spline joins those points so that even the slope is continuous.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "constants.h"
#include "dsp/primitives/block.h"

namespace earshot::dsp {

// From 0 to 1, with zero slope at both ends.
inline float smoothstep(float u) { return u * u * (3 - 2 * u); }

// A value across one block: start + slope·u + curvature·u², for u from 0 to 1.
struct Curve {
  float start = 0;
  float slope = 0;
  float curvature = 0;

  // The quadratic B-spline on three successive points.
  static Curve fromPoints(float older, float old, float now) {
    return {0.5f * (older + old), old - older, 0.5f * ((now - old) - (old - older))};
  }
  bool isZero() const { return start == 0 && slope == 0 && curvature == 0; }
};

// The last three points of kSize parameters, from which each gets its Curve for the current block.
template <int kSize>
struct Spline {
  using Point = std::array<float, kSize>;
  Point older{};
  Point old{};
  Point now{};

  void reset(const Point& point) { older = old = now = point; }
  void push(const Point& point) {
    older = old;
    old = now;
    now = point;
  }
  Curve curve(int index) const { return Curve::fromPoints(older[index], old[index], now[index]); }
};

// A straight line to the latest target, with its corners rounded by the mean of two steps.
template <int kSize>
class Ramp {
 public:
  using Point = std::array<float, kSize>;

  void reset(const Point& point) {
    value_ = target_ = point;
    blocksLeft_ = 0;
  }
  void setTarget(const Point& target, int blocks) {
    if (target == target_) return;
    target_ = target;
    blocksLeft_ = blocks;
  }
  Point step() {
    if (blocksLeft_ == 0) return value_;
    const float kept = 1 - 1.0f / blocksLeft_--;
    Point mean;
    for (int i = 0; i < kSize; ++i) {
      const float next = target_[i] + kept * (value_[i] - target_[i]);
      mean[i] = 0.5f * (value_[i] + next);
      value_[i] = next;
    }
    return mean;
  }
  const Point& value() const { return value_; }
  const Point& target() const { return target_; }
  int blocksLeft() const { return blocksLeft_; }

 private:
  int blocksLeft_ = 0;
  Point value_{};
  Point target_{};
};

// A Spline on a Ramp comes to rest this much later than the straight line.
inline constexpr int kSettlingBlocks = 2;

// How many blocks a change of gain, direction or output mode takes.
inline int rampBlocksAt(int sampleRate) {
  // One tick of the simulation, so that successive ramps join into one motion. A shorter ramp would pause
  // between ticks, and a longer one would lag.
  constexpr double kRampSeconds = 1 / kUsualTickHz;
  return std::max(2, static_cast<int>(std::ceil(kRampSeconds * sampleRate / kBlockFrames)));
}

}  // namespace earshot::dsp
