// How a parameter moves without a click: a Ramp gives one point a block, and a Spline joins the points so that
// even the slope is continuous.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "dsp/primitives/block.h"

namespace earshot::dsp {

// From 0 to 1 with no corner at either end.
inline float eased(float u) { return u * u * (3 - 2 * u); }

// A value across one block: start + slope·u + bend·u², for u from 0 to 1.
struct Curve {
  float start = 0;
  float slope = 0;
  float bend = 0;

  // The quadratic B-spline on three successive points.
  static Curve through(float older, float old, float now) {
    return {0.5f * (older + old), old - older, 0.5f * ((now - old) - (old - older))};
  }
  bool isZero() const { return start == 0 && slope == 0 && bend == 0; }
};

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
  Curve curve(int index) const { return Curve::through(older[index], old[index], now[index]); }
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
  void aim(const Point& target, int blocks) {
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

 private:
  int blocksLeft_ = 0;
  Point value_{};
  Point target_{};
};

// A Spline on a Ramp comes to rest this much later than the straight line.
inline constexpr int kSettlingBlocks = 2;

// A ramp lasts about one tick of the simulation, so that successive ramps join into one motion.
inline int rampBlocksAt(int sampleRate) {
  constexpr double kRampSeconds = 0.05;
  return std::max(2, static_cast<int>(std::ceil(kRampSeconds * sampleRate / kBlockFrames)));
}

}  // namespace earshot::dsp
