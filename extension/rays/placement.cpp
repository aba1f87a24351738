#include "rays/placement.h"

#include "layouts.h"
#include "rays/crossing.h"

namespace earshot::rays {
namespace {

constexpr double kStandOffMetres = 0.01;
// Nearer than this, a point's side of a sheet is an accident of rounding.
constexpr double kOnFaceMetres = 5e-4;
// Clearance is not worth knowing beyond the reach of a fan.
constexpr double kLeastSearchMetres = 0.3;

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

Neighbourhood lookAround(const View& view, const Vec3& point, double reach) {
  Neighbourhood around{{}, reach};
  const World& world = view.world;
  world.bvh.near(point - world.origin, reach, [&](int slot) {
    const Instance& instance = world.instances[world.bvh.items[slot]];
    if (instance.mesh->volume) lookAroundVolume(instance, point, reach, around);
    const Vec3 local = instance.pose.undo(point);
    instance.mesh->bvh.near(local, reach, [&](int leaf) {
      const TrianglePacket& packet = instance.mesh->packets[leaf];
      for (int lane = 0; lane < TrianglePacket::kWidth && packet.triangles[lane] >= 0; ++lane) {
        const Triangle& triangle = instance.mesh->triangles[packet.triangles[lane]];
        if (!view.sees(instance.piece->parts[triangle.part])) continue;
        double beside = 0;
        for (const auto& side : std::span(packet.planes).subspan(1)) {
          beside = std::max(beside, side[3][lane] - dot({side[0][lane], side[1][lane], side[2][lane]}, local));
        }
        const double height = triangle.plane.heightOf(local);
        around.clearance = std::min(around.clearance, std::sqrt(height * height + beside * beside));
        if (beside == 0 && std::abs(height) < reach)
          around.faces.push_back({instance.pose.apply(triangle.plane), height, triangle.fill});
      }
    });
  });
  std::ranges::stable_sort(around.faces, {}, [](const NearFace& face) { return std::abs(face.height); });
  return around;
}

}  // namespace

void placePoint(const World& world, std::span<double> placement) {
  namespace At = layout::Placement;
  const View view{world, static_cast<int32_t>(placement[At::ignoredBody])};
  const Vec3 start = Vec3::read(&placement[At::point]), towards = Vec3::read(&placement[At::towards]);
  const double reach = placement[At::reach], searched = std::max(reach, kLeastSearchMetres);
  Vec3 point = start;
  Neighbourhood around = lookAround(view, point, searched);

  const Part* solid = solidAround(view, point);
  if (solid && placement[At::keepsSide] != 0)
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

  point.write(&placement[At::point]);
  placement[At::clearance] = std::max(0.0, around.clearance - distance(point, surfaced));
  placement[At::buriedIn] = solid ? solid->body : 0;
}

}  // namespace earshot::rays
