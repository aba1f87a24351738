#include "rays/cast.h"

#include <bit>
#include <xsimd/xsimd.hpp>

namespace earshot::rays::EARSHOT_ISA {
namespace {

using Wide = xsimd::batch<float>;
using Four = xsimd::make_sized_batch_t<float, TrianglePacket::kWidth>;

constexpr float kSeal = kSealMetres;

struct FloatRay {
  FloatRay(const Vec3& start, const Vec3& heading) {
    start.write(origin);
    heading.write(direction);
    for (int axis = 0; axis < 3; ++axis) {
      const float step = std::abs(direction[axis]) > 1e-12f ? direction[axis] : 1e-12f;
      inverse[axis] = 1 / step;
      shift[axis] = origin[axis] * inverse[axis];
      entryRow[axis] = step > 0 ? axis : axis + 3;
      exitRow[axis] = step > 0 ? axis + 3 : axis;
    }
  }

  float origin[3], direction[3], inverse[3], shift[3];
  int entryRow[3], exitRow[3];
};

unsigned slotsHit(const BvhNode& node, const FloatRay& ray, float reach, float* entries) {
  unsigned mask = 0;
  for (size_t first = 0; first < BvhNode::kWidth; first += Wide::size) {
    const auto along = [&](const int* rows, int axis) {
      return xsimd::fms(Wide::load_aligned(node.bounds[rows[axis]] + first), Wide(ray.inverse[axis]),
                        Wide(ray.shift[axis]));
    };
    const Wide entry = xsimd::max(xsimd::max(along(ray.entryRow, 0), along(ray.entryRow, 1)),
                                  xsimd::max(along(ray.entryRow, 2), Wide(0)));
    const Wide exit = xsimd::min(xsimd::min(along(ray.exitRow, 0), along(ray.exitRow, 1)),
                                 xsimd::min(along(ray.exitRow, 2), Wide(reach)));
    entry.store_aligned(entries + first);
    mask |= static_cast<unsigned>((entry <= exit).mask()) << first;
  }
  return mask;
}

// Visits leaves from near to far, until `visit` returns true. It may shorten `reach` meanwhile.
template <typename Visit>
bool walk(const Bvh& bvh, const FloatRay& ray, const float& reach, const Visit& visit) {
  struct Waiting {
    int32_t child;
    float entry;
  };
  Waiting stack[Bvh::kMaxDepth * BvhNode::kWidth];
  Waiting* top = stack;
  for (int32_t child = 0;;) {
    if (child >= 0) {
      const BvhNode& node = bvh.nodes[child];
      alignas(32) float entries[BvhNode::kWidth];
      unsigned mask = slotsHit(node, ray, reach, entries);
      if (mask && !(mask & (mask - 1))) {
        child = node.children[std::countr_zero(mask)];
        continue;
      }
      for (const Waiting* bottom = top; mask; mask &= mask - 1) {
        const int slot = std::countr_zero(mask);
        Waiting* place = top++;
        for (; place > bottom && place[-1].entry < entries[slot]; --place) *place = place[-1];
        *place = {node.children[slot], entries[slot]};
      }
    } else if (visit(~child)) {
      return true;
    }
    do {
      if (top == stack) return false;
    } while ((--top)->entry > reach);
    child = top->child;
  }
}

unsigned lanesHit(const TrianglePacket& packet, const FloatRay& ray, float reach) {
  const auto row = [&](int plane, int index) { return Four::load_aligned(packet.planes[plane][index]); };
  const auto along = [&](int plane, const Four& x, const Four& y, const Four& z) {
    return row(plane, 0) * x + row(plane, 1) * y + row(plane, 2) * z;
  };
  const Four originX(ray.origin[0]), originY(ray.origin[1]), originZ(ray.origin[2]);
  const Four stepX(ray.direction[0]), stepY(ray.direction[1]), stepZ(ray.direction[2]);
  const Four perHeight = Four(1) / along(0, stepX, stepY, stepZ);
  const Four metres = (row(0, 3) - along(0, originX, originY, originZ)) * perHeight;
  const Four doubt = xsimd::abs(perHeight) * kSeal;
  const Four x = originX + stepX * metres, y = originY + stepY * metres, z = originZ + stepZ * metres;
  const auto isInside =
      (along(1, x, y, z) >= row(1, 3)) & (along(2, x, y, z) >= row(2, 3)) & (along(3, x, y, z) >= row(3, 3));
  return static_cast<unsigned>((isInside & (metres + doubt >= Four(0)) & (metres - doubt <= Four(reach))).mask());
}

// Gives `take` every hit within `reach`, until it returns true.
template <typename Take>
bool castAt(const View& view, const Instance& instance, const Ray& ray, const float& reach, const Take& take) {
  if (view.staticOnly && instance.moving) return false;
  const Mesh& mesh = *instance.mesh;
  if (mesh.volume) {
    const Hit hit = firstFaceOfVolume(instance, {ray.origin, ray.direction, std::min<double>(ray.length, reach)});
    return hit && view.sees(hit.part()) && take(hit);
  }
  const Vec3 origin = instance.pose.undo(ray.origin), direction = instance.pose.turnBack(ray.direction);
  const FloatRay local(origin, direction);
  return walk(mesh.bvh, local, reach, [&](int leaf) {
    const TrianglePacket& packet = mesh.packets[leaf];
    for (unsigned mask = lanesHit(packet, local, reach); mask; mask &= mask - 1) {
      const Triangle& triangle = mesh.triangles[packet.triangles[std::countr_zero(mask)]];
      const Hit hit{-triangle.plane.heightOf(origin) / dot(triangle.plane.normal, direction), &instance, &triangle,
                    triangle.part, triangle.surface};
      if (hit.metres >= 0 && hit.metres < ray.length && view.sees(hit.part()) && take(hit)) return true;
    }
    return false;
  });
}

template <typename Take>
bool cast(const View& view, const Ray& ray, const float& reach, const Take& take) {
  const World& world = view.world;
  // A NaN would enter every box, the unused ones too.
  if (world.instances.empty() || !(dot(ray.origin, ray.origin) + dot(ray.direction, ray.direction) + ray.length < 1e24))
    return false;
  if (world.instances.size() == 1) return castAt(view, world.instances[0], ray, reach, take);
  return walk(world.bvh, FloatRay(ray.origin - world.origin, ray.direction), reach,
              [&](int leaf) { return castAt(view, world.instances[world.bvh.items[leaf]], ray, reach, take); });
}

float reachOf(double metres) { return static_cast<float>(metres) * 1.000001f + kSeal; }

Hit closest(const View& view, const Ray& ray) {
  Hit best{ray.length};
  float reach = reachOf(ray.length);
  cast(view, ray, reach, [&](const Hit& hit) {
    if (hit.metres > best.metres + kSealMetres) return false;
    const bool isTie = best && hit.metres > best.metres - kSealMetres;
    const double nearest = std::min(hit.metres, best.metres);
    if (!isTie || std::pair(hit.instance, hit.triangle) > std::pair(best.instance, best.triangle)) best = hit;
    best.metres = nearest;
    reach = reachOf(nearest);
    return false;
  });
  return best;
}

bool isBlocked(const View& view, const Ray& ray) {
  return cast(view, ray, reachOf(ray.length), [](const Hit&) { return true; });
}

size_t allHits(const View& view, const Ray& ray, std::span<Hit> hits) {
  size_t count = 0;
  cast(view, ray, reachOf(ray.length), [&](const Hit& hit) {
    if (count < hits.size()) hits[count] = hit;
    return ++count > hits.size();
  });
  return count;
}

}  // namespace

const Caster caster{closest, isBlocked, allHits};

}  // namespace earshot::rays::EARSHOT_ISA
