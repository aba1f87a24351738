// Moves a point off a face, or out of the skin of a solid.
#pragma once

#include "geometry/ray_cast.h"

namespace earshot::rays {

inline constexpr double kStandOffMetres = 0.01;

struct PlaceQuery {
  // A point exactly on a sheet goes to this point's side.
  Vec3 towards;
  // How far a point may be moved out of a solid.
  double reach = 0;
  // A buried point comes out on the side of `towards`, though another be nearer.
  bool keepsSide = false;
};

struct Place {
  Vec3 point;
  // No surface is nearer than this.
  double clearance = 0;
  bool isBuried = false;
};

Place placePoint(const View& view, const Vec3& start, const PlaceQuery& query);

// The directions in which faces lie within reach, nearest first. No two are alike.
std::vector<Vec3> waysToFaces(const View& view, const Vec3& point, double reach);

}  // namespace earshot::rays
