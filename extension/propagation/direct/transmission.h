// Transmission: what a straight segment loses to the walls in its way.
#pragma once

#include <optional>

#include "geometry/ray_cast.h"
#include "propagation/direct/walls.h"

namespace earshot::rays {

// Directions that are askew to the faces of most levels, for the rays that test whether a point is in a solid.
inline constexpr Vec3 kSkewAxes[] = {{0.2672612419124244, 0.8017837257372732, 0.5345224838248488},
                                     {-0.5773502691896258, 0.7559289460184544, -0.3086066999241838},
                                     {0.7715167498104595, 0.1543033499620919, -0.6172133998483676}};

struct Transmission {
  // The share of energy that is transmitted.
  Bands energy = Bands::all(1);
  bool isClear = true;
  // The piece in whose solid it ends, if any.
  const Instance* endsIn = nullptr;

  // A door that sweeps over the end of a segment does not bury it, and only adds to its loss.
  bool endsBuried() const { return endsIn && !endsIn->moving; }
};

// A reflected segment that cuts the corner of a solid loses at least what a sheet of it takes. It has no beam round it,
// and would otherwise slip between walls that touch only along an edge.
enum class SegmentKind { straight, diffracted, reflected };

Transmission transmissionBetween(const WorldView& view, const Vec3& from, const Vec3& to,
                                 SegmentKind kind = SegmentKind::straight);

// The first wall along a ray. Empty where there is none, or it does not end within the ray.
std::optional<Wall> firstWall(const WorldView& view, const Ray& ray);

// A voxel that holds the point, or a convex solid that does and ends within a few metres. Else null.
const Part* solidAround(const WorldView& view, const Vec3& point);

// In any solid that stands still, however large.
bool isBuried(const WorldView& view, const Vec3& point);
inline bool isBuried(const World& world, const Vec3& point, int32_t ignoredBody = 0) {
  return isBuried(WorldView{world, ignoredBody}, point);
}

}  // namespace earshot::rays
