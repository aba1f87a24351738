// Finds a vehicle's cabin with a fan of rays, and moves a world into its coordinates.
#include "propagation/motion/vehicle.h"

#include "geometry/sampling.h"
#include "layouts.h"
#include "propagation/placement/point_placement.h"

namespace earshot::rays {
namespace {

// Whatever a script asks, a cabin covers at least this share of all directions, so that some ray has hit it.
constexpr double kMinShare = 0.1;
namespace At = layout::PackedCabin;

// Chosen by hand. More judge an open cabin more steadily, at a cast each.
constexpr int kRays = 32;
// The least mean distance to the cabin's walls. A smaller hollow is a character's own collider. Chosen by hand. More
// overlooks a tight cockpit.
constexpr double kMinMeanMetres = 0.6;

struct CabinWalls {
  std::vector<const Instance*> hits;
  double metres = 0;
  bool isInSolid = false;
};

// It gives up once too many rays have missed.
CabinWalls wallsRound(const WorldView& view, const Vec3& point, int maxMisses) {
  CabinWalls walls;
  for (int index = 0, misses = 0; index < kRays && misses <= maxMisses; ++index) {
    // In this order, the first rays go all ways.
    const Ray ray{point, fanDirection(index * 13 % kRays, kRays)};
    const Hit hit = view.closest(ray);
    const bool isInside = hit && isKnownSolid(hit.triangle->solidity) && dot(hit.outwards(), ray.direction) > 0;
    walls.isInSolid |= isInside;
    if (hit && hit.instance->moving && !isInside) {
      walls.hits.push_back(hit.instance);
      walls.metres += hit.metres;
    } else {
      ++misses;
    }
  }
  return walls;
}

}  // namespace

bool findCabin(const WorldView& view, std::span<double> cabin) {
  if (std::ranges::none_of(view.world.instances, &Instance::moving)) return false;
  const auto minHits = static_cast<int>(std::ceil(std::clamp(cabin[At::minShare], kMinShare, 1.0) * kRays));
  const Vec3 point = Vec3::read(&cabin[At::point]);
  CabinWalls walls = wallsRound(view, point, kRays - minHits);
  if (walls.isInSolid) {
    const PlacedPoint outside =
        placePoint(view, point, {Vec3::read(&cabin[At::towards]), cabin[At::reachMetres], true});
    walls = wallsRound(view, outside.point, kRays - minHits);
  }
  if (std::ssize(walls.hits) < minHits || walls.metres < kMinMeanMetres * std::ssize(walls.hits)) return false;

  const Instance* chosen = view.world.find(static_cast<int32_t>(cabin[At::piece]));
  if (std::ranges::find(walls.hits, chosen) == walls.hits.end())
    chosen = std::ranges::max(walls.hits, {}, [&](const Instance* it) { return std::ranges::count(walls.hits, it); });
  Box box;
  std::ranges::sort(walls.hits);
  walls.hits.erase(std::unique(walls.hits.begin(), walls.hits.end()), walls.hits.end());
  for (const Instance* instance : walls.hits) {
    for (int corner = 0; corner < 8; ++corner)
      box.grow(chosen->pose.applyInverse(instance->pose.apply(instance->mesh->bvh.bounds.corner(corner))), 0);
  }
  cabin[At::piece] = chosen->piece->id;
  cabin[At::body] = chosen->piece->parts.front().body;
  chosen->pose.write(&cabin[At::pose]);
  Vec3::read(box.low).write(&cabin[At::low]);
  Vec3::read(box.high).write(&cabin[At::high]);
  return true;
}

std::shared_ptr<World> movedWorld(const World& world, const Transform& by) {
  std::vector<Instance> instances = world.instances;
  for (Instance& instance : instances) {
    const Transform& pose = instance.pose;
    instance.pose = {by.applyBasis(pose.x), by.applyBasis(pose.y), by.applyBasis(pose.z), by.apply(pose.origin)};
  }
  return std::make_shared<World>(std::move(instances), &world);
}

}  // namespace earshot::rays
