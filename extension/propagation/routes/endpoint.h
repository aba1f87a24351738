// One end of a query, and what a fan of rays finds round it.
#pragma once

#include <array>

#include "geometry/ray_cast.h"

namespace earshot::rays {

struct Endpoint {
  // Chosen by hand. More describe the surroundings better, at a cast each. The counts of clear lines in route.cpp are
  // out of this many.
  static constexpr int kRays = 40;
  // A point is in the open if more than this share of its fan escapes. Chosen by hand. Less takes a room with windows
  // for the open; more takes a narrow street for a room.
  static constexpr double kOpenEscapeShare = 0.1;

  Endpoint(const WorldView& view, const Vec3& at);

  static const Vec3& direction(int index);
  bool isInTheOpen() const { return escapeShare > kOpenEscapeShare; }

  Vec3 point;
  std::array<Hit, kRays> hits;
  // The share of the fan that meets nothing, and the geometric mean of its reach.
  double escapeShare = 0, reachMetres = 0;
  // In cubic metres: all that the point can see.
  double volume = 0;
  // A sphere round the point, and how much of it the point can see.
  double detectorRadius = 0, detectorVolume = 0;
  // The middle of that part. Reverb is measured there, as a playing sound's is over a sphere. Next to a wall, a few
  // bounces would sway the level.
  Vec3 detectorCentroid;
};

}  // namespace earshot::rays
