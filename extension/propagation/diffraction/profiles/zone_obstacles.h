// The things in the Fresnel zone of a straight line, in one profile, and the share of the zone that each hides.
#pragma once

#include <array>

#include "propagation/diffraction/profiles/profile_obstacles.h"

namespace earshot::rays {

// The nearest first.
using ZoneObstacles = std::vector<ProfileObstacle>;

// The line runs for `metres` along the plane's x axis.
ZoneObstacles obstaclesBeside(const WorldView& view, const SectionPlane& plane, double metres);
// The same for that half-plane and for the opposite one, from one cut.
std::array<ZoneObstacles, 2> obstaclesOnBothSides(const WorldView& view, const SectionPlane& plane, double metres);

// The share of the zone that lies beyond a path difference.
Bands shareBeyond(const Bands& wavenumbers, double pathDifference);
// The share of the zone between its near and its far side. Each side has wavenumbers of its own, since a narrow gap
// acts as if the near one were further out.
Bands shareCoveredBy(const ProfileObstacle& obstacle, const Bands& nearWavenumbers, const Bands& farWavenumbers);
// How much of that it really takes.
Bands efficiencyOf(const ProfileObstacle& obstacle, const Bands& wavenumbers);

}  // namespace earshot::rays
