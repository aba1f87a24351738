// One end of a query, and what a fan of rays finds round it.
#pragma once

#include <array>

#include "geometry/ray_cast.h"

namespace earshot::rays {

struct Endpoint {
  static constexpr int kRays = 40;

  Endpoint(const View& view, const Vec3& at);

  static const Vec3& direction(int index);
  bool isInTheOpen() const { return escapeShare > 0.1; }

  Vec3 point;
  std::array<Hit, kRays> hits;
  // The share of the fan that meets nothing, and the geometric mean of its reach.
  double escapeShare = 0, reachMetres = 0;
  // All that the point can see.
  double volume = 0;
  // A sphere round the point, and how much of it the point can see.
  double detectorRadius = 0, detectorVolume = 0;
};

}  // namespace earshot::rays
