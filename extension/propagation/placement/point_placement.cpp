// Finds the faces near a point, and moves the point clear of them.
#include "propagation/placement/point_placement.h"

#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

// Nearer than this, a point's side of a sheet is an accident of rounding. Chosen by hand. It has to exceed the seal.
constexpr double kOnFaceMetres = 5e-4;
// Faces are looked for at least this far off, to learn the clearance. Chosen by hand. More spares later rays round the
// point, and visits more triangles.
constexpr double kMinSearchMetres = 0.3;
// The most directions to nearby faces. Chosen by hand. Each costs the caller some rays.
constexpr size_t kMaxDirections = 16;
// Directions within 14° count as one. Chosen by hand. A smaller angle fills the list with the facets of one curved
// surface.
constexpr double kSameDirectionCosine = 0.97;

struct NearFace {
  Plane plane;
  double height;
  Solidity solidity;
};

struct Neighbourhood {
  // Those that the point is straight above or below, nearest first.
  std::vector<NearFace> faces;
  double clearance;
};

// The nearest face to either side along each axis of the grid. Corners are not looked for, so nothing is known to be
// clear.
void lookAroundVoxels(const Instance& instance, const Vec3& point, double reach, Neighbourhood& around) {
  for (const Triangle& facing : instance.mesh->triangles) {
    const Ray ray{point, instance.pose.applyBasis(facing.plane.normal), reach};
    const Hit hit = firstVoxelFace(instance, ray);
    if (!hit) continue;
    const Plane plane{hit.outwards(), dot(hit.outwards(), ray.at(hit.metres))};
    around.faces.push_back({plane, plane.signedDistanceTo(point), Solidity::voxel});
  }
  around.clearance = 0;
}

// The plane through one side of a triangle, facing inwards. Sides count from 1.
Plane sideOf(const TrianglePacket& packet, int lane, int side) {
  const auto& values = packet.planes[side];
  return {{values[0][lane], values[1][lane], values[2][lane]}, values[3][lane]};
}

struct NearTriangle {
  const Instance& instance;
  const Triangle& triangle;
  const TrianglePacket& packet;
  int lane;
  // The point, in the instance's coordinates.
  Vec3 local;
  // How far it is above the plane, and at least how far outside the triangle's sides.
  double height, beside;

  double metres() const { return std::sqrt(height * height + beside * beside); }
};

template <typename VisitVoxels, typename Visit>
void forNearFaces(const WorldView& view, const Vec3& point, double reach, const VisitVoxels& visitVoxels,
                  const Visit& visit) {
  const World& world = view.world;
  world.bvh.forLeavesNear(point - world.origin, reach, [&](int slot) {
    const Instance& instance = world.instances[world.bvh.items[slot]];
    if (instance.mesh->voxels) visitVoxels(instance);
    const Vec3 local = instance.pose.applyInverse(point);
    instance.mesh->bvh.forLeavesNear(local, reach, [&](int leaf) {
      const TrianglePacket& packet = instance.mesh->packets[leaf];
      for (int lane = 0; lane < TrianglePacket::kWidth && packet.triangles[lane] >= 0; ++lane) {
        const Triangle& triangle = instance.mesh->trianglesOf(leaf)[lane];
        if (!view.sees(instance.piece->parts[triangle.part])) continue;
        double beside = 0;
        for (int side = 1; side <= 3; ++side)
          beside = std::max(beside, -sideOf(packet, lane, side).signedDistanceTo(local));
        visit(NearTriangle{instance, triangle, packet, lane, local, triangle.plane.signedDistanceTo(local), beside});
      }
    });
  });
}

Neighbourhood lookAround(const WorldView& view, const Vec3& point, double reach) {
  Neighbourhood around{{}, reach};
  forNearFaces(
      view, point, reach, [&](const Instance& instance) { lookAroundVoxels(instance, point, reach, around); },
      [&](const NearTriangle& near) {
        around.clearance = std::min(around.clearance, near.metres());
        if (near.beside == 0 && std::abs(near.height) < reach)
          around.faces.push_back({near.instance.pose.apply(near.triangle.plane), near.height, near.triangle.solidity});
      });
  std::ranges::stable_sort(around.faces, {}, [](const NearFace& face) { return std::abs(face.height); });
  return around;
}

// Towards the nearest point of it, or one just inside its border. From a point on it, the way that it faces.
Vec3 directionTo(const NearTriangle& near) {
  const Vec3& normal = near.triangle.plane.normal;
  if (near.beside == 0) return near.height > kOnFaceMetres ? -normal : normal;
  Vec3 aim = near.local - normal * near.height;
  for (int step = 0; step < 6; ++step) {
    const Plane side = sideOf(near.packet, near.lane, 1 + step % 3);
    aim = aim + side.normal * std::max(0.0, kOnFaceMetres * 4 - side.signedDistanceTo(aim));
  }
  return normalized(aim - near.local);
}

}  // namespace

std::vector<Vec3> directionsToFaces(const WorldView& view, const Vec3& point, double reach) {
  std::vector<std::pair<double, Vec3>> found;
  const auto lookAtVoxels = [&](const Instance& instance) {
    for (const Triangle& facing : instance.mesh->triangles) {
      const Vec3 direction = instance.pose.applyBasis(facing.plane.normal);
      if (const Hit hit =
              firstVoxelFace(instance, {point - direction * kOnFaceMetres, direction, reach + kOnFaceMetres}))
        found.emplace_back(hit.metres, direction);
    }
  };
  forNearFaces(view, point, reach, lookAtVoxels, [&](const NearTriangle& near) {
    if (near.metres() < reach) found.emplace_back(near.metres(), near.instance.pose.applyBasis(directionTo(near)));
  });
  std::ranges::stable_sort(found, {}, [](const auto& entry) { return entry.first; });
  std::vector<Vec3> directions;
  for (const auto& entry : found) {
    const auto isAlike = [&](const Vec3& direction) { return dot(direction, entry.second) > kSameDirectionCosine; };
    if (directions.size() < kMaxDirections && std::ranges::none_of(directions, isAlike))
      directions.push_back(entry.second);
  }
  return directions;
}

PlacedPoint placePoint(const WorldView& view, const Vec3& start, const PlacementQuery& query) {
  const Vec3& towards = query.towards;
  const double reach = query.reach, searched = std::max(reach, kMinSearchMetres);
  Vec3 point = start;
  Neighbourhood around = lookAround(view, point, searched);

  const Part* solid = solidAround(view, point);
  if (solid && query.keepsSide)
    std::ranges::stable_partition(around.faces,
                                  [&](const NearFace& face) { return face.plane.signedDistanceTo(towards) > 0; });
  for (size_t index = 0; solid && index < around.faces.size(); ++index) {
    const NearFace face = around.faces[index];
    const Vec3 outside = point + face.plane.normal * (kStandOffMetres - face.height);
    if (!isKnownSolid(face.solidity) || face.height > kOnFaceMetres || -face.height > reach ||
        solidAround(view, outside))
      continue;
    point = outside;
    solid = nullptr;
    around = lookAround(view, point, searched);
  }
  const Vec3 surfaced = point;
  for (const NearFace& face : around.faces) {
    const double height = face.plane.signedDistanceTo(point);
    if (solid || std::abs(height) >= kStandOffMetres) continue;
    const bool isOnIt = std::abs(height) < kOnFaceMetres;
    const double side = !isOnIt ? height : isKnownSolid(face.solidity) ? 1 : face.plane.signedDistanceTo(towards);
    const Vec3 moved = point + face.plane.normal * (std::copysign(kStandOffMetres, side) - height);
    if (isOnIt ? !solidAround(view, moved) : !view.isBlocked(Ray::between(point, moved))) point = moved;
  }
  return {point, std::max(0.0, around.clearance - distance(point, surfaced)), solid != nullptr};
}

}  // namespace earshot::rays
