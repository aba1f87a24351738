// A weight window, which keeps rays of one age about equally strong. Long reverb may rest on the few that found a
// larger room or flew level, so those are split, and faint ones play Russian roulette. The mean is the same whatever it
// decides.
#pragma once

#include <algorithm>
#include <array>

#include "geometry/octaves.h"

namespace earshot::rays {

class WeightWindow {
 public:
  // Rays are compared at path lengths, or ages, a quarter of an octave apart, from 4 m on. Both were chosen
  // by hand. Closer ages correct weights sooner, and split and end rays more often.
  static constexpr int kAges = kWindowAges;
  static constexpr float kFirstAgeMetres = 4, kAgesPerOctave = 4;

  static float metresAt(int age) { return ages()[age]; }
  static const std::array<float, kAges>& ages() {
    static const std::array<float, kAges> all = [] {
      std::array<float, kAges> metres;
      for (int index = 0; index < kAges; ++index) metres[index] = kFirstAgeMetres * std::exp2(index / kAgesPerOctave);
      return metres;
    }();
    return all;
  }

  void startRay() { ++rays_; }
  // The floor keeps the sums out of the denormals.
  void fade(float kept) {
    rays_ *= kept;
    for (Octaves& sum : sums_) sum = perOctave(sum, sum, [=](float x, float) { return x > 1e-20f ? x * kept : 0; });
  }
  // Until then a ray is most of its own mean. It would seem weak at every age, and a survivor's weight would grow
  // without bound. The count is twice what the rounds of roulette multiply a weight by.
  bool mayEndRays() const { return rays_ > 2 << std::size(kRouletteLevels); }
  void record(int age, const Octaves& energy) { sums_[age] = sums_[age] + energy; }

  // For every age that a segment passes.
  void recordSegment(float fromMetres, float toMetres, const Octaves& energy) {
    for (int age = static_cast<int>(std::ranges::lower_bound(ages(), fromMetres) - ages().begin());
         age < kAges && metresAt(age) < toMetres; ++age)
      record(age, energy);
  }
  Octaves meansAt(int age) const { return sums_[age] * (1 / rays_); }

  // Against the mean so far, in whichever octave it stands out most. Octaves that have died away have no say.
  float strengthOf(int age, const Octaves& energy, const Octaves& airFactor) const {
    float strength = -1;
    const Octaves means = meansAt(age);
    for (int octave = 0; octave < kOctaveCount; ++octave) {
      if (means[octave] * airFactor[octave] > kWindowFaintestMean)
        strength = std::max(strength, energy[octave] / means[octave]);
    }
    return strength < 0 ? 1 : strength;
  }

 private:
  std::array<Octaves, kAges> sums_{};
  float rays_ = 0;
};

}  // namespace earshot::rays
