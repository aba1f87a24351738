// Finds the boxes in which two worlds' static geometry differs, and keeps the cached spans that touch none of them.
#include "geometry/exposed_edges.h"

#include <cstring>

#include "geometry/world.h"

namespace earshot::rays {
namespace {

// Far more than the few millimetres off an edge at which open air is tested.
constexpr double kChangeMarginMetres = 0.1;
// With more changes nothing is kept. Chosen by hand: each is compared with all that is cached.
constexpr size_t kMaxChanges = 256;

bool isSamePose(const Transform& a, const Transform& b) { return std::memcmp(&a, &b, sizeof a) == 0; }

bool touchesAny(const Box& box, std::span<const Box> others) {
  return std::ranges::any_of(others, [&](const Box& other) {
    for (int axis = 0; axis < 3; ++axis) {
      if (box.low[axis] > other.high[axis] || other.low[axis] > box.high[axis]) return false;
    }
    return true;
  });
}

Box inFrame(const Transform& frame, const Instance& instance, const Box& local, double margin) {
  Box box;
  for (int corner = 0; corner < 8; ++corner)
    box.grow(frame.applyInverse(instance.pose.apply(local.corner(corner))), margin);
  return box;
}

Box boxOf(const SolidBounds& solid) {
  const Vec3 half{solid.halfWidthAlong({1, 0, 0}), solid.halfWidthAlong({0, 1, 0}), solid.halfWidthAlong({0, 0, 1})};
  Box box;
  box.grow(solid.centre - half, 0);
  box.grow(solid.centre + half, 0);
  return box;
}

// A new material changes no edge, and a part that has gone only those round it.
std::vector<Box> changesBetween(const World& before, const World& after, const Transform& frame) {
  std::vector<Box> changes;
  const auto add = [&](const Instance& instance, const Box& local) {
    if (changes.size() <= kMaxChanges) changes.push_back(inFrame(frame, instance, local, kChangeMarginMetres));
  };
  const auto counterpartIn = [](const World& world, const Instance& instance) {
    const Instance* other = world.find(instance.piece->id);
    const bool isSame =
        other && !other->moving && other->mesh == instance.mesh && isSamePose(other->pose, instance.pose);
    return isSame ? other : nullptr;
  };
  for (const Instance& instance : before.instances) {
    if (!instance.moving && !counterpartIn(after, instance)) add(instance, instance.mesh->bvh.bounds);
  }
  for (const Instance& instance : after.instances) {
    if (instance.moving) continue;
    const Instance* earlier = counterpartIn(before, instance);
    if (earlier && earlier->piece == instance.piece) continue;
    if (!earlier || instance.mesh->voxels) {
      add(instance, instance.mesh->bvh.bounds);
      continue;
    }
    for (size_t part = 0; part < instance.mesh->solids.size(); ++part) {
      if (instance.piece->parts[part].enabled != earlier->piece->parts[part].enabled)
        add(instance, boxOf(instance.mesh->solids[part]));
    }
  }
  return changes;
}

}  // namespace

ExposedEdges::ExposedEdges(const World& before, const World& after) {
  if (!before.firstStatic() || !after.firstStatic()) return;
  const Transform frame = before.exposedEdges->frameIn(before), &pose = after.firstStatic()->pose;
  anchor_ = {pose.applyInverseBasis(frame.x), pose.applyInverseBasis(frame.y), pose.applyInverseBasis(frame.z),
             pose.applyInverse(frame.origin)};
  Predecessor last{before.exposedEdges, changesBetween(before, after, frame)};
  const std::lock_guard guard(before.exposedEdges->predecessorMutex_);
  // One that has never been used holds nothing of its own.
  if (const std::optional<Predecessor>& earlier = before.exposedEdges->predecessor_) {
    last.cache = earlier->cache;
    last.changes.insert(last.changes.end(), earlier->changes.begin(), earlier->changes.end());
  }
  if (last.changes.size() <= kMaxChanges) predecessor_ = std::move(last);
}

Transform ExposedEdges::frameIn(const World& world) const {
  const Transform& pose = world.firstStatic()->pose;
  return {pose.applyBasis(anchor_.x), pose.applyBasis(anchor_.y), pose.applyBasis(anchor_.z),
          pose.apply(anchor_.origin)};
}

std::unique_lock<std::mutex> ExposedEdges::lock(const World& world) {
  std::unique_lock held(mutex_);
  std::unique_lock guard(predecessorMutex_);
  const std::optional<Predecessor> predecessor = std::exchange(predecessor_, std::nullopt);
  guard.unlock();
  if (predecessor) takeOver(world, *predecessor);
  return held;
}

void ExposedEdges::takeOver(const World& world, const Predecessor& predecessor) {
  const std::vector<Box>& changes = predecessor.changes;
  {
    ExposedEdges& last = *predecessor.cache;
    const std::lock_guard guard(last.mutex_);
    byEdge = std::exchange(last.byEdge, {});
    earlierGraph = last.graph ? last.graph : last.earlierGraph;
    changesSinceGraph = last.changesSinceGraph;
  }
  changesSinceGraph.insert(changesSinceGraph.end(), changes.begin(), changes.end());
  if (!earlierGraph || changesSinceGraph.size() > kMaxChanges) {
    earlierGraph = nullptr;
    changesSinceGraph.clear();
  }
  const Transform frame = frameIn(world);
  std::unordered_map<const Instance*, bool> isTouched;
  std::erase_if(byEdge, [&](const auto& entry) {
    const Instance* instance = world.find(static_cast<int32_t>(entry.first >> 32));
    if (!instance) return true;
    const Mesh& mesh = *instance->mesh;
    const auto [known, isNew] = isTouched.try_emplace(instance);
    if (isNew) known->second = touchesAny(inFrame(frame, *instance, mesh.bvh.bounds, 0), changes);
    const auto index = static_cast<uint32_t>(entry.first);
    if (!known->second || index >= mesh.edges.size()) return known->second;
    Box box;
    for (const Vec3& end : {mesh.edges[index].from, mesh.edges[index].to})
      box.grow(frame.applyInverse(instance->pose.apply(end)), 0);
    return touchesAny(box, changes);
  });
}

}  // namespace earshot::rays
