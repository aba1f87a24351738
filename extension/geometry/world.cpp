// Builds a world from posed pieces.
#include "geometry/world.h"

namespace earshot::rays {
namespace {

int32_t idOf(const Instance& instance) { return instance.piece->id; }

std::vector<const Piece*> staticPiecesOf(const World& world) {
  std::vector<const Piece*> pieces;
  for (const Instance& instance : world.instances) {
    if (!instance.moving) pieces.push_back(instance.piece.get());
  }
  return pieces;
}

Box boundsOf(const Instance& instance, const Vec3& origin) {
  const Box& local = instance.mesh->bvh.bounds;
  Box box;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 point = instance.pose.apply(local.corner(corner)) - origin;
    box.grow(point, kSealMetres + 1e-6 * largestCoordinate(point));
  }
  return box;
}

}  // namespace

Part Part::read(const double* row) {
  namespace At = layout::Part;
  return {row[At::enabled] != 0,
          static_cast<int32_t>(row[At::body]),
          Bands::read(row + At::reflectance),
          Bands::read(row + At::scattering),
          Bands::read(row + At::massPerMetre),
          static_cast<float>(row[At::sheetMetres]),
          Octaves::read(row + At::reflectanceOctaves),
          Octaves::read(row + At::scatteringOctaves)};
}

World::World(std::vector<Instance> posed, const World* previous) : instances(std::move(posed)) {
  std::erase_if(instances, [](const Instance& instance) {
    const Transform& pose = instance.pose;
    return instance.mesh->triangles.empty() || !isFinite(pose.x + pose.y + pose.z) || !isFinite(pose.origin) ||
           largestCoordinate(pose.origin) > 1e9;
  });
  std::ranges::sort(instances, {}, idOf);
  if (!instances.empty()) origin = instances.front().pose.origin;
  std::vector<Box> boxes;
  boxes.reserve(instances.size());
  for (const Instance& instance : instances) {
    boxes.push_back(boundsOf(instance, origin));
    if (instance.mesh->voxels) voxelInstances.push_back(&instance);
  }
  bvh = Bvh(boxes, 1);
  const bool isSameLevel = previous && staticPiecesOf(*previous) == staticPiecesOf(*this);
  exposedEdges = isSameLevel ? previous->exposedEdges : std::make_shared<ExposedEdges>();
}

const Instance* World::find(int32_t pieceId) const {
  const auto found = std::ranges::lower_bound(instances, pieceId, {}, idOf);
  return found != instances.end() && idOf(*found) == pieceId ? &*found : nullptr;
}

}  // namespace earshot::rays
