// Builds a world from posed pieces.
#include "geometry/world.h"

#include <cstring>

namespace earshot::rays {
namespace {

// Static pieces whose ids are in one range of this length form a group. They were added together, and so mostly lie
// together. Chosen by hand. Larger groups make a better tree, and take longer to build again.
constexpr int32_t kIdsPerGroup = 256;
constexpr int32_t kMovingGroup = -1;
// Trees are relative to the origin, which stays until the first piece is this far from it. Floats are 1 mm apart there.
constexpr double kKeptOriginMetres = 1e4;

bool isPlacedAlike(const Instance& a, const Instance& b) {
  return a.mesh == b.mesh && std::memcmp(&a.pose, &b.pose, sizeof a.pose) == 0;
}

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
  if (!std::ranges::is_sorted(instances, {}, idOf)) std::ranges::sort(instances, {}, idOf);
  if (!instances.empty()) origin = instances.front().pose.origin;
  for (const Instance& instance : instances) {
    if (instance.mesh->voxels) voxelInstances.push_back(&instance);
  }
  if (std::ssize(instances) > kIdsPerGroup) {
    buildInGroups(previous);
  } else {
    std::vector<Box> boxes;
    for (const Instance& instance : instances) boxes.push_back(boundsOf(instance, origin));
    bvh = Bvh(boxes, 1);
  }
  if (!previous) {
    exposedEdges = std::make_shared<ExposedEdges>();
  } else if (staticPiecesOf(*previous) == staticPiecesOf(*this)) {
    exposedEdges = previous->exposedEdges;
  } else {
    exposedEdges = std::make_shared<ExposedEdges>(*previous, *this);
  }
}

void World::buildInGroups(const World* previous) {
  if (previous && !previous->groups_.empty() && distance(previous->origin, origin) < kKeptOriginMetres)
    origin = previous->origin;
  const bool hasSameOrigin = previous && distance(previous->origin, origin) == 0;
  for (int32_t index = 0; index < std::ssize(instances); ++index)
    groups_[instances[index].moving ? kMovingGroup : idOf(instances[index]) / kIdsPerGroup].members.push_back(index);
  std::vector<Bvh::Branch> branches;
  for (auto& [key, group] : groups_) {
    if (hasSameOrigin && previous->groups_.contains(key)) {
      const Group& before = previous->groups_.at(key);
      const auto isSame = [&](int32_t a, int32_t b) { return isPlacedAlike(instances[a], previous->instances[b]); };
      if (std::ranges::equal(group.members, before.members, isSame)) group.tree = before.tree;
    }
    if (!group.tree) {
      std::vector<Box> boxes;
      for (const int32_t index : group.members) boxes.push_back(boundsOf(instances[index], origin));
      group.tree = std::make_shared<Bvh>(boxes, 1, Bvh::kMaxDepth / 2);
    }
    branches.push_back({group.tree.get(), group.members});
  }
  bvh = Bvh(branches);
}

std::shared_ptr<World> World::edited(std::vector<Instance> posed, std::vector<int32_t> droppedIds) const {
  std::ranges::sort(posed, {}, idOf);
  for (const Instance& instance : posed) droppedIds.push_back(idOf(instance));
  std::ranges::sort(droppedIds);
  std::vector<Instance> all;
  all.reserve(instances.size() + posed.size());
  auto next = posed.begin();
  for (const Instance& instance : instances) {
    while (next != posed.end() && idOf(*next) < idOf(instance)) all.push_back(std::move(*next++));
    if (!instance.mesh->voxels && !std::ranges::binary_search(droppedIds, idOf(instance))) all.push_back(instance);
  }
  std::move(next, posed.end(), std::back_inserter(all));
  return std::make_shared<World>(std::move(all), this);
}

const Instance* World::firstStatic() const {
  const auto found = std::ranges::find(instances, false, &Instance::moving);
  return found == instances.end() ? nullptr : &*found;
}

const Instance* World::find(int32_t pieceId) const {
  const auto found = std::ranges::lower_bound(instances, pieceId, {}, idOf);
  return found != instances.end() && idOf(*found) == pieceId ? &*found : nullptr;
}

}  // namespace earshot::rays
