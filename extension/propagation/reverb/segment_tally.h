// How long the airborne segments of each age are, which shows what space the rays have come to fill.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace earshot::rays {

class SegmentTally {
 public:
  struct Sums {
    void add(const Sums& other) {
      count += other.count;
      escapingCount += other.escapingCount;
      metres += other.metres;
    }
    // Of those that end on a surface. NaN where none does.
    double meanMetres() const { return metres / (count - escapingCount); }

    double count = 0, escapingCount = 0, metres = 0;
  };

  // Ages are half an octave apart, and the last has no end. It begins at 83 m, which was chosen by hand: by then a
  // small room has decayed, and left the rays to a large one.
  static constexpr int kAges = 5;
  static double startMetresOf(int age) { return kFirstMetres * (std::exp2(age / 2.0) - 1); }

  void add(float startMetres, double metres, bool escapes) {
    const float ratio = 1 + startMetres / kFirstMetres;
    ofAges_[std::clamp((std::bit_cast<int32_t>(ratio * ratio) >> 23) - 127, 0, kAges - 1)].add(
        {1, escapes ? 1.0 : 0.0, escapes ? 0 : metres});
  }
  void add(const SegmentTally& other) {
    for (int age = 0; age < kAges; ++age) ofAges_[age].add(other.ofAges_[age]);
  }
  const Sums& at(int age) const { return ofAges_[age]; }
  const Sums& late() const { return ofAges_.back(); }

 private:
  static constexpr float kFirstMetres = 27.5f;

  std::array<Sums, kAges> ofAges_;
};

}  // namespace earshot::rays
