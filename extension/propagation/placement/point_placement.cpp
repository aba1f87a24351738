#include "propagation/placement/point_placement.h"

#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

// Nearer than this, a point's side of a sheet is an accident of rounding.
constexpr double kOnFaceMetres = 5e-4;
// Clearance is not worth knowing beyond the reach of a fan.
constexpr double kLeastSearchMetres = 0.3;
constexpr size_t kMostWays = 16;
constexpr double kSameWayCosine = 0.97;

struct NearFace {
  Plane plane;
  double height;
  Fill fill;
};

struct Neighbourhood {
  // Those that the point is straight above or below, nearest first.
  std::vector<NearFace> faces;
  double clearance;
};

// The nearest face to either side along each axis of the grid. Corners are not looked for, so nothing is known to be
// clear.
void lookAroundVolume(const Instance& instance, const Vec3& point, double reach, Neighbourhood& around) {
  for (const Triangle& facing : instance.mesh->triangles) {
    const Ray ray{point, instance.pose.turn(facing.plane.normal), reach};
    const Hit hit = firstFaceOfVolume(instance, ray);
    if (!hit) continue;
    const Plane plane{hit.outwards(), dot(hit.outwards(), ray.at(hit.metres))};
    around.faces.push_back({plane, plane.heightOf(point), Fill::voxel});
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

template <typename VisitVolume, typename Visit>
void forNearFaces(const View& view, const Vec3& point, double reach, const VisitVolume& visitVolume,
                  const Visit& visit) {
  const World& world = view.world;
  world.bvh.near(point - world.origin, reach, [&](int slot) {
    const Instance& instance = world.instances[world.bvh.items[slot]];
    if (instance.mesh->volume) visitVolume(instance);
    const Vec3 local = instance.pose.undo(point);
    instance.mesh->bvh.near(local, reach, [&](int leaf) {
      const TrianglePacket& packet = instance.mesh->packets[leaf];
      for (int lane = 0; lane < TrianglePacket::kWidth && packet.triangles[lane] >= 0; ++lane) {
        const Triangle& triangle = instance.mesh->triangles[packet.triangles[lane]];
        if (!view.sees(instance.piece->parts[triangle.part])) continue;
        double beside = 0;
        for (int side = 1; side <= 3; ++side) beside = std::max(beside, -sideOf(packet, lane, side).heightOf(local));
        visit(NearTriangle{instance, triangle, packet, lane, local, triangle.plane.heightOf(local), beside});
      }
    });
  });
}

Neighbourhood lookAround(const View& view, const Vec3& point, double reach) {
  Neighbourhood around{{}, reach};
  forNearFaces(
      view, point, reach, [&](const Instance& instance) { lookAroundVolume(instance, point, reach, around); },
      [&](const NearTriangle& near) {
        around.clearance = std::min(around.clearance, near.metres());
        if (near.beside == 0 && std::abs(near.height) < reach)
          around.faces.push_back({near.instance.pose.apply(near.triangle.plane), near.height, near.triangle.fill});
      });
  std::ranges::stable_sort(around.faces, {}, [](const NearFace& face) { return std::abs(face.height); });
  return around;
}

// Towards the nearest point of it, or one just inside its border. From a point on it, the way that it faces.
Vec3 wayTo(const NearTriangle& near) {
  const Vec3& normal = near.triangle.plane.normal;
  if (near.beside == 0) return near.height > kOnFaceMetres ? -normal : normal;
  Vec3 aim = near.local - normal * near.height;
  for (int step = 0; step < 6; ++step) {
    const Plane side = sideOf(near.packet, near.lane, 1 + step % 3);
    aim = aim + side.normal * std::max(0.0, kOnFaceMetres * 4 - side.heightOf(aim));
  }
  return unit(aim - near.local);
}

}  // namespace

std::vector<Vec3> waysToFaces(const View& view, const Vec3& point, double reach) {
  std::vector<std::pair<double, Vec3>> found;
  const auto lookAtVolume = [&](const Instance& instance) {
    for (const Triangle& facing : instance.mesh->triangles) {
      const Vec3 way = instance.pose.turn(facing.plane.normal);
      if (const Hit hit = firstFaceOfVolume(instance, {point - way * kOnFaceMetres, way, reach + kOnFaceMetres}))
        found.emplace_back(hit.metres, way);
    }
  };
  forNearFaces(view, point, reach, lookAtVolume, [&](const NearTriangle& near) {
    if (near.metres() < reach) found.emplace_back(near.metres(), near.instance.pose.turn(wayTo(near)));
  });
  std::ranges::stable_sort(found, {}, [](const auto& entry) { return entry.first; });
  std::vector<Vec3> ways;
  for (const auto& entry : found) {
    const auto isAlike = [&](const Vec3& way) { return dot(way, entry.second) > kSameWayCosine; };
    if (ways.size() < kMostWays && std::ranges::none_of(ways, isAlike)) ways.push_back(entry.second);
  }
  return ways;
}

Place placePoint(const View& view, const Vec3& start, const PlaceQuery& query) {
  const Vec3& towards = query.towards;
  const double reach = query.reach, searched = std::max(reach, kLeastSearchMetres);
  Vec3 point = start;
  Neighbourhood around = lookAround(view, point, searched);

  const Part* solid = solidAround(view, point);
  if (solid && query.keepsSide)
    std::ranges::stable_partition(around.faces, [&](const NearFace& face) { return face.plane.heightOf(towards) > 0; });
  for (size_t index = 0; solid && index < around.faces.size(); ++index) {
    const NearFace face = around.faces[index];
    const Vec3 outside = point + face.plane.normal * (kStandOffMetres - face.height);
    if (!isKnownSolid(face.fill) || face.height > kOnFaceMetres || -face.height > reach || solidAround(view, outside))
      continue;
    point = outside;
    solid = nullptr;
    around = lookAround(view, point, searched);
  }
  const Vec3 surfaced = point;
  for (const NearFace& face : around.faces) {
    const double height = face.plane.heightOf(point);
    if (solid || std::abs(height) >= kStandOffMetres) continue;
    const bool isOnIt = std::abs(height) < kOnFaceMetres;
    const double side = !isOnIt ? height : isKnownSolid(face.fill) ? 1 : face.plane.heightOf(towards);
    const Vec3 moved = point + face.plane.normal * (std::copysign(kStandOffMetres, side) - height);
    if (isOnIt ? !solidAround(view, moved) : !view.isBlocked(Ray::between(point, moved))) point = moved;
  }
  return {point, std::max(0.0, around.clearance - distance(point, surfaced)), solid != nullptr};
}

}  // namespace earshot::rays
