// How reverberant a space is, from rays that bounce diffusely in it.
#pragma once

#include <limits>
#include <vector>

#include "geometry/vec.h"

namespace earshot::rays {

class Reverberation {
 public:
  explicit Reverberation(size_t legs) { legs_.reserve(legs); }

  // Give the legs of each ray in order. `kept` is the share of energy that the leg and its bounce leave.
  void addLeg(int index, double metres, const Bands& kept) { legs_.push_back({index, metres, kept}); }
  void addEscape(int index) { addLeg(index, kEscaped, {}); }

  // Of a source at the rays' origin, on the scale where direct sound has 1 / distance².
  Bands energy() const;

 private:
  static constexpr double kEscaped = std::numeric_limits<double>::infinity();

  struct Leg {
    int index;
    double metres;
    Bands kept;
  };

  double longestInside() const;

  std::vector<Leg> legs_;
};

}  // namespace earshot::rays
