#include "propagation/motion/vehicle.h"

#include "geometry/sampling.h"
#include "layouts.h"
#include "propagation/placement/point_placement.h"

namespace earshot::rays {
namespace {

namespace At = layout::Cabin;

constexpr int kRays = 32;
// A smaller hollow is a character's own collider.
constexpr double kLeastMeanMetres = 0.6;

struct Walls {
  std::vector<const Instance*> hits;
  double metres = 0;
  bool isInSolid = false;
};

// It gives up once too many rays have missed.
Walls wallsRound(const View& view, const Vec3& point, int mostMisses) {
  Walls walls;
  for (int index = 0, misses = 0; index < kRays && misses <= mostMisses; ++index) {
    // In this order, the first rays go all ways.
    const Ray ray{point, fanDirection(index * 13 % kRays, kRays)};
    const Hit hit = view.closest(ray);
    const bool isInside = hit && isKnownSolid(hit.triangle->fill) && dot(hit.outwards(), ray.direction) > 0;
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

bool findCabin(const View& view, std::span<double> cabin) {
  if (std::ranges::none_of(view.world.instances, &Instance::moving)) return false;
  const auto leastHits = static_cast<int>(std::ceil(std::clamp(cabin[At::leastShare], 0.1, 1.0) * kRays));
  const Vec3 point = Vec3::read(&cabin[At::point]);
  Walls walls = wallsRound(view, point, kRays - leastHits);
  if (walls.isInSolid) {
    const Place outside = placePoint(view, point, {Vec3::read(&cabin[At::towards]), cabin[At::reach], true});
    walls = wallsRound(view, outside.point, kRays - leastHits);
  }
  if (std::ssize(walls.hits) < leastHits || walls.metres < kLeastMeanMetres * std::ssize(walls.hits)) return false;

  const Instance* chosen = view.world.find(static_cast<int32_t>(cabin[At::piece]));
  if (std::ranges::find(walls.hits, chosen) == walls.hits.end())
    chosen = std::ranges::max(walls.hits, {}, [&](const Instance* it) { return std::ranges::count(walls.hits, it); });
  Box box;
  std::ranges::sort(walls.hits);
  walls.hits.erase(std::unique(walls.hits.begin(), walls.hits.end()), walls.hits.end());
  for (const Instance* instance : walls.hits) {
    for (int corner = 0; corner < 8; ++corner)
      box.grow(chosen->pose.undo(instance->pose.apply(instance->mesh->bvh.bounds.corner(corner))), 0);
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
    instance.pose = {by.turn(pose.x), by.turn(pose.y), by.turn(pose.z), by.apply(pose.origin)};
  }
  return std::make_shared<World>(std::move(instances), &world);
}

}  // namespace earshot::rays
