// Keeps rays of one age about equally strong. A long tail may rest on the few that found a larger room or flew
// level, so those are split, and faint ones are ended by lot. The mean is the same whatever it decides.
#pragma once

#include <array>

#include "geometry/vec.h"

namespace earshot::rays {

class WeightWindow {
 public:
  static constexpr int kAges = 48;

  // The ages at which rays are compared are a quarter of an octave apart.
  static float metresAt(int age) {
    static const std::array<float, kAges> all = [] {
      std::array<float, kAges> metres;
      for (int index = 0; index < kAges; ++index) metres[index] = 4 * std::exp2(index / 4.f);
      return metres;
    }();
    return all[age];
  }

  void startRay() { ++rays_; }
  void note(int age, const Bands& energy) { sums_[age] = sums_[age] + energy; }

  // Against the mean so far, in whichever band it stands out most. Bands that have died away have no say.
  float strengthOf(int age, const Bands& energy, const Bands& leftByAir) const {
    constexpr float kFaintest = 1e-5f;
    float strength = -1;
    for (int band = 0; band < 3; ++band) {
      const float mean = sums_[age][band] / rays_;
      if (mean * leftByAir[band] > kFaintest) strength = std::max(strength, energy[band] / mean);
    }
    return strength < 0 ? 1 : strength;
  }

 private:
  std::array<Bands, kAges> sums_{};
  float rays_ = 0;
};

}  // namespace earshot::rays
