#include "propagation/ray_caster.h"

namespace earshot::rays {
namespace {

constexpr double kPastFaceMetres = 1e-3;
constexpr int kMostPassedFaces = 8;
constexpr size_t kMostFaces = 6;
// Faces of two colliders that are further apart than this are not the two sides of one wall.
constexpr double kDeepestSharedWallMetres = 1.5;

}  // namespace

// Partly back along the ray, so that in a corner it does not end up in the next wall.
Vec3 Touch::pointAbove(const Ray& ray) const {
  const double lift = std::min(kTouchLiftMetres, metres / 2);
  return ray.at(metres - lift) + normal * (lift / 2);
}

Touch WorldSpace::closest(const Ray& ray, int32_t ignoredBody) const {
  return Touch::of(View{*world_, ignoredBody}.closest(ray), ray);
}

Crossing WorldSpace::cross(const Vec3& from, const Vec3& to, int32_t ignoredBody) const {
  return crossLeg({*world_, ignoredBody}, from, to);
}

std::optional<Wall> WorldSpace::firstWall(const Ray& ray) const { return rays::firstWall({*world_}, ray); }

bool WorldSpace::isBuried(const Vec3& point, int32_t ignoredBody) const {
  return rays::isBuried(*world_, point, ignoredBody);
}

Touch FaceSpace::firstSeen(const Ray& ray, int32_t ignoredBody) const {
  double start = 0;
  for (int passed = 0; passed < kMostPassedFaces && start < ray.length; ++passed) {
    Touch touch = firstFace({ray.at(start), ray.direction, ray.length - start});
    if (!touch) break;
    touch.metres += start;
    if (touch.part->isSeenWithout(ignoredBody)) return touch;
    start = touch.metres + kPastFaceMetres;
  }
  return {ray.length, {}, nullptr};
}

Touch FaceSpace::closest(const Ray& ray, int32_t ignoredBody) const {
  const Touch face = firstSeen(ray, ignoredBody);
  if (others_.isEmpty()) return face;
  const Touch other = others_.closest({ray.origin, ray.direction, face.metres + kTouchMetres}, ignoredBody);
  return other ? other : face;
}

// A face that is met only on the way there, and then one that is met only on the way back, have a solid between them.
void FaceSpace::findLayers(const Ray& ray, int32_t ignoredBody, Walls& walls) const {
  const auto facesAlong = [&](const Ray& way) {
    std::vector<Touch> faces;
    for (double start = 0; faces.size() < kMostFaces; start = faces.back().metres + kPastFaceMetres) {
      Touch touch = firstSeen({way.at(start), way.direction, way.length - start}, ignoredBody);
      if (!touch) break;
      touch.metres += start;
      faces.push_back(touch);
    }
    return faces;
  };
  const std::vector<Touch> entries = facesAlong(ray);
  std::vector<Touch> exits = facesAlong({ray.at(ray.length), -ray.direction, ray.length});
  std::ranges::reverse(exits);
  for (Touch& exit : exits) exit.metres = ray.length - exit.metres;
  for (const Touch& entry : entries) {
    const auto isBeyond = [&](const Touch& exit) { return exit && exit.metres > entry.metres - kPastFaceMetres; };
    auto exit = std::ranges::find_if(exits, [&](const Touch& it) { return isBeyond(it) && it.part == entry.part; });
    if (exit == exits.end()) {
      exit = std::ranges::find_if(
          exits, [&](const Touch& it) { return isBeyond(it) && it.metres < entry.metres + kDeepestSharedWallMetres; });
    }
    const double exitMetres = exit == exits.end() ? entry.metres : exit->metres;
    const bool isSolid = exitMetres > entry.metres + kPastFaceMetres / 4;
    walls.add({entry.metres, isSolid ? exitMetres : entry.metres, entry.part, 1});
    if (exit != exits.end()) exit->part = nullptr;
  }
  for (const Touch& exit : exits) {
    if (exit) walls.add({exit.metres, exit.metres, exit.part, 1});
  }
  walls.sort();
}

Crossing FaceSpace::cross(const Vec3& from, const Vec3& to, int32_t ignoredBody) const {
  Walls walls;
  findLayers(Ray::between(from, to), ignoredBody, walls);
  Bands energy = Bands::all(1);
  const bool isClear = !walls.hasWall();
  while (walls.hasWall()) energy = energy * walls.takeWall().energy;
  // A voxel grid and the colliders that stand for it are one wall.
  const Crossing other = others_.cross(from, to, ignoredBody);
  return {smaller(energy, other.energy), isClear && other.isClear, nullptr};
}

std::optional<Wall> FaceSpace::firstWall(const Ray& ray) const {
  const double faceMetres = firstSeen(ray, 0).metres;
  if (others_.closest({ray.origin, ray.direction, faceMetres + kTouchMetres}, 0) || others_.isBuried(ray.origin, 0))
    return others_.firstWall(ray);
  Walls walls;
  findLayers(ray, 0, walls);
  return walls.hasWall() ? std::optional(walls.takeWall()) : std::nullopt;
}

bool FaceSpace::isBuried(const Vec3& point, int32_t ignoredBody) const {
  const Part* solid = solidAt(point);
  return (solid && solid->isSeenWithout(ignoredBody)) || others_.isBuried(point, ignoredBody);
}

}  // namespace earshot::rays
