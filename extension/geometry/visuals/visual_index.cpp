// Counts the samples of a collider that are near a mesh.
#include "geometry/visuals/visual_index.h"

namespace earshot::rays {
namespace {

// If this many samples in a row from the first are near a mesh, the rest are not tried. Chosen by hand. Fewer would
// keep more colliders that are only partly drawn; more take longer for every collider.
constexpr size_t kConvincingSamples = 32;
// A side is broad if it has this share of the largest side's area. Chosen by hand. Less would let a mesh at the end of
// an invisible wall keep it.
constexpr double kBroadShare = 0.75;
// How deep in a convex solid a mesh is looked for, since a collider may be much thicker than the wall that it stands
// for. Chosen by hand. More takes longer, and keeps volumes that merely have things in them.
constexpr double kDeepestMetres = 4;
// With no more visuals round a collider, each sample tries them all, and does not search. Chosen by hand.
constexpr size_t kFewVisuals = 16;

using Counts = std::array<int, ColliderSamples::kFacings>;

// A thick wall or floor is drawn on one side only, so one broad side is enough. The underside does not count, since all
// that stands on a floor has a mesh there.
bool isMostly(const Counts& near, const Counts& all, double share) {
  const int largest = std::ranges::max(all);
  int nearSum = 0, sum = 0;
  for (int facing = 0; facing < ColliderSamples::kFacings; ++facing) {
    const bool isBroad = facing != ColliderSamples::kDown && all[facing] >= kBroadShare * largest;
    if (isBroad && near[facing] >= share * all[facing]) return true;
    nearSum += near[facing];
    sum += all[facing];
  }
  return nearSum >= share * sum;
}

}  // namespace

void VisualIndex::addVisual(int32_t key, std::shared_ptr<const VisualMesh> mesh,
                            std::shared_ptr<const VisualCopies> copies, const Transform& transform) {
  removeVisual(key);
  const Box box = boxAround(copies ? copies->bvh.bounds : mesh->bounds, transform, reachMetres_);
  visualGrid_.insert(
      visuals_.emplace(key, Visual{key, box, std::move(mesh), std::move(copies), Placement(transform)}).first->second);
  outdate(box, false);
}

void VisualIndex::removeVisual(int32_t key) {
  const auto found = visuals_.find(key);
  if (found == visuals_.end()) return;
  outdate(found->second.box, true);
  visualGrid_.erase(found->second);
  visuals_.erase(found);
}

VisualIndex::Answer VisualIndex::measure(int32_t key, const ColliderSamples& collider) {
  forgetCollider(key);
  const Answer answer = answerFor(collider);
  if (answer.unreadVisual == 0)
    watchedGrids_[answer.hasMesh].insert(watched_[key] = {key, collider.box, answer.hasMesh});
  return answer;
}

void VisualIndex::forgetCollider(int32_t key) {
  const auto found = watched_.find(key);
  if (found == watched_.end()) return;
  watchedGrids_[found->second.hasMesh].erase(found->second);
  watched_.erase(found);
}

int32_t VisualIndex::takeOutdated() {
  if (outdated_.empty()) return 0;
  const int32_t key = outdated_.back();
  outdated_.pop_back();
  return key;
}

void VisualIndex::outdate(const Box& box, bool hadMesh) {
  const size_t first = outdated_.size();
  watchedGrids_[hadMesh].any(box, [&](const Watched& collider) {
    outdated_.push_back(collider.key);
    return false;
  });
  std::sort(outdated_.begin() + static_cast<ptrdiff_t>(first), outdated_.end());
  for (const int32_t key : std::span(outdated_).subspan(first)) forgetCollider(key);
}

VisualIndex::Answer VisualIndex::answerFor(const ColliderSamples& collider) const {
  std::vector<const Visual*> few;
  const bool areMany = visualGrid_.any(collider.box, [&](const Visual& visual) {
    few.push_back(&visual);
    return few.size() > kFewVisuals;
  });
  if (few.empty()) return {};

  // For each unread visual, how many samples may be near it.
  std::map<int32_t, int> doubts;
  std::vector<int32_t> unread;
  const auto isNearAny = [&](const Vec3& point) {
    const auto test = [&](const Visual& visual) {
      if (!visual.box.contains(point)) return false;
      if (!isNear(*visual.mesh, visual.copies.get(), visual.placement, point, reachMetres_)) return false;
      if (visual.mesh->form == VisualMesh::Form::unread) unread.push_back(visual.key);
      return visual.mesh->form != VisualMesh::Form::unread;
    };
    Box box;
    box.grow(point, 0);
    return areMany ? visualGrid_.any(box, test)
                   : std::ranges::any_of(few, [&](const Visual* visual) { return test(*visual); });
  };

  Counts all{}, near{}, mayBeNear{};
  size_t tried = 0, found = 0;
  for (const ColliderSamples::Sample& sample : collider.samples) {
    unread.clear();
    bool isFound = isNearAny(sample.point);
    if (!isFound && sample.facing < ColliderSamples::kUp) {
      const double depth = std::min(collider.depthBehind(sample), kDeepestMetres);
      for (double metres = reachMetres_; !isFound && metres < depth; metres += reachMetres_)
        isFound = isNearAny(sample.point - sample.normal * metres);
    }
    ++all[sample.facing];
    near[sample.facing] += isFound;
    mayBeNear[sample.facing] += isFound || !unread.empty();
    found += isFound;
    if (++tried == kConvincingSamples && found == tried) return {.hasMesh = true};
    std::ranges::sort(unread);
    unread.erase(std::unique(unread.begin(), unread.end()), unread.end());
    if (!isFound)
      for (const int32_t key : unread) ++doubts[key];
  }
  if (isMostly(near, all, share_)) return {.hasMesh = true};
  if (!isMostly(mayBeNear, all, share_)) return {};
  // The smallest of those that could settle most, since a collider's own mesh is cheaper to read than the terrain.
  const auto worth = [&](const auto& doubt) {
    const Box& box = visuals_.at(doubt.first).box;
    return std::pair(doubt.second, -distance(Vec3::read(box.low), Vec3::read(box.high)));
  };
  return {.unreadVisual = std::ranges::max_element(doubts, {}, worth)->first};
}

}  // namespace earshot::rays
