// The things in a path profile that the path passes by.
#pragma once

#include "geometry/cross_section.h"

namespace earshot::rays {

// A point this near a border of the profile is on it.
inline constexpr double kOnBorderMetres = 1e-7;

// Faces that are joined. They hide one range of path differences.
struct ProfileObstacle {
  // The last is infinite for a thing that goes on beyond the profile.
  double firstPathDifference = 0, lastPathDifference = 0;
  // Its point of least path difference.
  Vec2 nearest;
  // From the line. Infinite like the last path difference.
  double farthestMetres = 0;
  // 1 for an edge or a crest, down to 0 for a floor or a wall along the path. That reflects, and hides nothing.
  double prominence = 0;
  // From where the source sees it nearest to the line, to where the listener does. That is the side of a slit.
  Segment horizons{};
  // Its least distance from a contact of the hull.
  double gapMetres = kInfinity;
};

// The nearest first. `size` is the length of the line, and how far the profile reaches from it.
std::vector<ProfileObstacle> obstaclesOf(std::span<const Segment> segments, const Vec2& size,
                                         std::span<const Vec2> contacts);

}  // namespace earshot::rays
