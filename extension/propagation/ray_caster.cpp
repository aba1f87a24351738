// Ray casts and transmission through Earshot's own world, and through an engine that finds only front faces.
#include "propagation/ray_caster.h"

namespace earshot::rays {
namespace {

// A ray goes on from this far past a face. Chosen by hand. Less may hit the same face again; more skips thin layers.
constexpr double kPastFaceMetres = 1e-3;
// Ignored faces that one cast may pass. Chosen by hand. Each costs a ray, and past the last the cast finds nothing.
constexpr int kMaxPassedFaces = 8;
// Faces found in each direction along a segment. Chosen by hand. Each costs a ray, and walls past the last are missed.
constexpr size_t kMaxFaces = 6;
// Faces of two colliders that are further apart than this are not the two sides of one wall. Chosen by hand. More takes
// the air between two sheets for solid; less takes a thick wall for two sheets.
constexpr double kDeepestSharedWallMetres = 1.5;

}  // namespace

// Partly back along the ray, so that in a corner it does not end up in the next wall.
Vec3 SurfaceHit::pointAbove(const Ray& ray) const {
  const double lift = std::min(kSurfaceOffsetMetres, metres / 2);
  return ray.at(metres - lift) + normal * (lift / 2);
}

SurfaceHit WorldRayCaster::closest(const Ray& ray, int32_t ignoredBody) const {
  return SurfaceHit::of(WorldView{*world_, ignoredBody}.closest(ray), ray);
}

Transmission WorldRayCaster::transmission(const Vec3& from, const Vec3& to, int32_t ignoredBody) const {
  return transmissionBetween({*world_, ignoredBody}, from, to);
}

std::optional<Wall> WorldRayCaster::firstWall(const Ray& ray) const { return rays::firstWall({*world_}, ray); }

bool WorldRayCaster::isBuried(const Vec3& point, int32_t ignoredBody) const {
  return rays::isBuried(*world_, point, ignoredBody);
}

SurfaceHit FrontFaceRayCaster::firstSeen(const Ray& ray, int32_t ignoredBody) const {
  double start = 0;
  for (int passed = 0; passed < kMaxPassedFaces && start < ray.length; ++passed) {
    SurfaceHit hit = firstFace({ray.at(start), ray.direction, ray.length - start});
    if (!hit) break;
    hit.metres += start;
    if (hit.part->isSeenWithout(ignoredBody)) return hit;
    start = hit.metres + kPastFaceMetres;
  }
  return {ray.length, {}, nullptr};
}

SurfaceHit FrontFaceRayCaster::closest(const Ray& ray, int32_t ignoredBody) const {
  const SurfaceHit face = firstSeen(ray, ignoredBody);
  if (others_.isEmpty()) return face;
  const SurfaceHit other = others_.closest({ray.origin, ray.direction, face.metres + kSameWallMetres}, ignoredBody);
  return other ? other : face;
}

// Casts both ways. A face that is hit on the way there, followed by one that is hit on the way back, have a solid
// between them.
void FrontFaceRayCaster::findLayers(const Ray& ray, int32_t ignoredBody, Walls& walls) const {
  const auto facesAlong = [&](const Ray& castRay) {
    std::vector<SurfaceHit> faces;
    for (double start = 0; faces.size() < kMaxFaces; start = faces.back().metres + kPastFaceMetres) {
      SurfaceHit hit = firstSeen({castRay.at(start), castRay.direction, castRay.length - start}, ignoredBody);
      if (!hit) break;
      hit.metres += start;
      faces.push_back(hit);
    }
    return faces;
  };
  const std::vector<SurfaceHit> entries = facesAlong(ray);
  std::vector<SurfaceHit> exits = facesAlong({ray.at(ray.length), -ray.direction, ray.length});
  std::ranges::reverse(exits);
  for (SurfaceHit& exit : exits) exit.metres = ray.length - exit.metres;
  for (const SurfaceHit& entry : entries) {
    const auto isBeyond = [&](const SurfaceHit& exit) { return exit && exit.metres > entry.metres - kPastFaceMetres; };
    auto exit =
        std::ranges::find_if(exits, [&](const SurfaceHit& it) { return isBeyond(it) && it.part == entry.part; });
    if (exit == exits.end()) {
      exit = std::ranges::find_if(exits, [&](const SurfaceHit& it) {
        return isBeyond(it) && it.metres < entry.metres + kDeepestSharedWallMetres;
      });
    }
    const double exitMetres = exit == exits.end() ? entry.metres : exit->metres;
    const bool isSolid = exitMetres > entry.metres + kPastFaceMetres / 4;
    walls.add({entry.metres, isSolid ? exitMetres : entry.metres, entry.part, 1});
    if (exit != exits.end()) exit->part = nullptr;
  }
  for (const SurfaceHit& exit : exits) {
    if (exit) walls.add({exit.metres, exit.metres, exit.part, 1});
  }
  walls.sort();
}

Transmission FrontFaceRayCaster::transmission(const Vec3& from, const Vec3& to, int32_t ignoredBody) const {
  Walls walls;
  findLayers(Ray::between(from, to), ignoredBody, walls);
  Bands energy = Bands::all(1);
  const bool isClear = !walls.hasWall();
  while (walls.hasWall()) energy = energy * walls.takeWall().energy;
  // A voxel grid and the colliders that stand for it are one wall.
  const Transmission other = others_.transmission(from, to, ignoredBody);
  return {minPerBand(energy, other.energy), isClear && other.isClear, nullptr};
}

std::optional<Wall> FrontFaceRayCaster::firstWall(const Ray& ray) const {
  const double faceMetres = firstSeen(ray, 0).metres;
  if (others_.closest({ray.origin, ray.direction, faceMetres + kSameWallMetres}, 0) || others_.isBuried(ray.origin, 0))
    return others_.firstWall(ray);
  Walls walls;
  findLayers(ray, 0, walls);
  return walls.hasWall() ? std::optional(walls.takeWall()) : std::nullopt;
}

bool FrontFaceRayCaster::isBuried(const Vec3& point, int32_t ignoredBody) const {
  const Part* solid = solidAt(point);
  return (solid && solid->isSeenWithout(ignoredBody)) || others_.isBuried(point, ignoredBody);
}

}  // namespace earshot::rays
