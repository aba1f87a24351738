// Moves a point off a face, or out of a solid that it is just inside.
#pragma once

#include "geometry/ray_cast.h"

namespace earshot::rays {

// A point is put this far off a face. Chosen by hand. Less leaves it within the offsets that rays start with; more
// moves it further.
inline constexpr double kStandOffMetres = 0.01;

struct PlacementQuery {
  // A point exactly on a sheet goes to this point's side.
  Vec3 towards;
  // How far a point may be moved out of a solid.
  double reach = 0;
  // A buried point comes out on the side of `towards`, though another be nearer.
  bool keepsSide = false;
};

struct PlacedPoint {
  Vec3 point;
  // No surface is nearer than this.
  double clearance = 0;
  bool isBuried = false;
};

PlacedPoint placePoint(const WorldView& view, const Vec3& start, const PlacementQuery& query);

// The directions in which faces lie within reach, nearest first. No two are alike.
std::vector<Vec3> directionsToFaces(const WorldView& view, const Vec3& point, double reach);

}  // namespace earshot::rays
