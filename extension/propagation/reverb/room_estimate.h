// How reverberant a space is, from rays that bounce diffusely in it.
#pragma once

#include <limits>
#include <vector>

#include "geometry/vec.h"

namespace earshot::rays {

class RoomEstimate {
 public:
  explicit RoomEstimate(size_t segments) { segments_.reserve(segments); }

  // Give the segments of each ray in order. `kept` is the share of energy that the segment and its bounce leave.
  void addSegment(int index, double metres, const Bands& kept) { segments_.push_back({index, metres, kept}); }
  void addEscape(int index) { addSegment(index, kEscaped, {}); }

  // Of a source at the rays' origin, on the scale where direct sound has 1 / distance².
  Bands energy() const;

 private:
  static constexpr double kEscaped = std::numeric_limits<double>::infinity();

  struct Segment {
    int index;
    double metres;
    Bands kept;
  };

  double longestInside() const;

  std::vector<Segment> segments_;
};

}  // namespace earshot::rays
