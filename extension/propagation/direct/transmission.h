// What a straight leg pays for the walls in its way.
#pragma once

#include <optional>

#include "geometry/ray_cast.h"
#include "propagation/direct/walls.h"

namespace earshot::rays {

struct Crossing {
  // The share of energy that gets through.
  Bands energy = Bands::all(1);
  bool isClear = true;
  // The piece in whose solid it ends, if any.
  const Instance* endsIn = nullptr;

  // A door that sweeps over the end of a leg only adds to what the leg pays.
  bool endsBuried() const { return endsIn && !endsIn->moving; }
};

enum class Leg { straight, bent };

Crossing crossLeg(const View& view, const Vec3& from, const Vec3& to, Leg leg = Leg::straight);

// The first wall along a ray. Empty where there is none, or it does not end within the ray.
std::optional<Wall> firstWall(const View& view, const Ray& ray);

// A voxel that holds the point, or a convex solid that does and ends within a few metres. Else null.
const Part* solidAround(const View& view, const Vec3& point);

// In any solid that stands still, however large.
bool isBuried(const View& view, const Vec3& point);
inline bool isBuried(const World& world, const Vec3& point, int32_t ignoredBody = 0) {
  return isBuried(View{world, ignoredBody}, point);
}

}  // namespace earshot::rays
