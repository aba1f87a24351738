// BVH traversal, compiled once for each instruction set.
#include "geometry/ray_cast.h"

#include "geometry/float_ray.h"

namespace earshot::rays::EARSHOT_ISA {
namespace {

// Visits leaves from near to far, until `visit` returns true. It may shorten `reach` meanwhile.
// Two fifths of its time are cache misses, which neither prefetching nodes nor huge pages reduce. Interleaving many
// rays does hide them, but the listener's tracer cannot, since it splits or ends each ray by those that went before. A
// branch that skips the sort for a single child makes a trace a tenth slower.
template <typename Visit>
[[gnu::always_inline]] inline bool traverse(const Bvh& bvh, const FloatRay& ray, const float& reach,
                                            const Visit& visit) {
  constexpr int kStackSize = Bvh::kMaxDepth * BvhNode::kWidth;
  int32_t children[kStackSize];
  float entries[kStackSize];
  size_t top = 0;
  const BvhNode* nodes = bvh.nodes.data();
  for (int32_t child = 0;;) {
    if (child >= 0) {
      if (const unsigned count = listEntered(nodes[child], ray, reach, children + top, entries + top)) {
        top += count - 1;
        child = children[top];
        continue;
      }
    } else if (visit(~child)) {
      return true;
    }
    do {
      if (top == 0) return false;
    } while (entries[--top] > reach);
    child = children[top];
  }
}

// Gives `onHit` every hit within `reach`, until it returns true.
template <typename Take>
bool castAtInstance(const WorldView& view, const Instance& instance, const Ray& ray, const float& reach,
                    const Take& onHit) {
  if (view.staticOnly && instance.moving) return false;
  const Mesh& mesh = *instance.mesh;
  if (mesh.voxels) {
    const Hit hit = firstVoxelFace(instance, {ray.origin, ray.direction, std::min<double>(ray.length, reach)});
    return hit && view.sees(hit.part()) && onHit(hit);
  }
  const Vec3 origin = instance.pose.applyInverse(ray.origin),
             direction = instance.pose.applyInverseBasis(ray.direction);
  const FloatRay local(origin, direction);
  return traverse(mesh.bvh, local, reach, [&](int leaf) {
    const TrianglePacket& packet = mesh.packets[leaf];
    const Triangle* triangles = mesh.trianglesOf(leaf);
    for (size_t offset = 0; offset < TrianglePacket::kWidth * sizeof(Triangle); offset += 64)
      __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(triangles) + offset));
    for (unsigned mask = lanesHit(packet, local, reach); mask; mask &= mask - 1) {
      const Triangle& triangle = triangles[std::countr_zero(mask)];
      const Hit hit{-triangle.plane.signedDistanceTo(origin) / dot(triangle.plane.normal, direction), &instance,
                    &triangle, triangle.part, triangle.surface};
      if (hit.metres >= 0 && hit.metres < ray.length && view.sees(hit.part()) && onHit(hit)) return true;
    }
    return false;
  });
}

template <typename Take>
bool cast(const WorldView& view, const Ray& ray, const float& reach, const Take& onHit) {
  const World& world = view.world;
  // A NaN would enter every box, the unused ones too.
  if (world.instances.empty() || !(dot(ray.origin, ray.origin) + dot(ray.direction, ray.direction) + ray.length < 1e24))
    return false;
  if (world.instances.size() == 1) return castAtInstance(view, world.instances[0], ray, reach, onHit);
  return traverse(world.bvh, FloatRay(ray.origin - world.origin, ray.direction), reach, [&](int leaf) {
    return castAtInstance(view, world.instances[world.bvh.items[leaf]], ray, reach, onHit);
  });
}

float reachOf(double metres) { return static_cast<float>(metres) * 1.000001f + kSeal; }

auto rankOf(const Hit& hit) { return std::pair(hit.instance, hit.instance->mesh->rankOf(*hit.triangle)); }

Hit closest(const WorldView& view, const Ray& ray) {
  Hit best{ray.length};
  float reach = reachOf(ray.length);
  cast(view, ray, reach, [&](const Hit& hit) {
    if (hit.metres > best.metres + kSealMetres) return false;
    const bool isTie = best && hit.metres > best.metres - kSealMetres;
    const double nearest = std::min(hit.metres, best.metres);
    if (!isTie || rankOf(hit) > rankOf(best)) best = hit;
    best.metres = nearest;
    reach = reachOf(nearest);
    return false;
  });
  return best;
}

bool isBlocked(const WorldView& view, const Ray& ray) {
  return cast(view, ray, reachOf(ray.length), [](const Hit&) { return true; });
}

size_t allHits(const WorldView& view, const Ray& ray, std::span<Hit> hits) {
  size_t count = 0;
  cast(view, ray, reachOf(ray.length), [&](const Hit& hit) {
    if (count < hits.size()) hits[count] = hit;
    return ++count > hits.size();
  });
  return count;
}

}  // namespace

const CastFunctions castFunctions{closest, isBlocked, allHits};

}  // namespace earshot::rays::EARSHOT_ISA
