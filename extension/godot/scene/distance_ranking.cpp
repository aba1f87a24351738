// Keeps the nearest in a heap, and skips the blocks that lie beyond its farthest.
#include "godot/scene/distance_ranking.h"

namespace earshot::bridge {
namespace {

// Chosen by hand. Larger blocks are fewer to test, and more of what they hold is measured in vain.
constexpr size_t kBlockSize = 64;
// Moves of up to this share of the close ones' reach leave the ranking as it is. Chosen by hand: more ranks less often,
// and leaves more of them out at their rim.
constexpr double kToleratedShare = 0.1;

}  // namespace

void DistanceRanking::Block::grow(const Extent& extent) {
  origins.grow(rays::Vec3::read(extent.origin), 0);
  reach = std::max(reach, extent.reach);
}

Sphere DistanceRanking::Block::bounds() const {
  const rays::Vec3 low = rays::Vec3::read(origins.low), high = rays::Vec3::read(origins.high);
  if (!isFinite(low + high)) return {{}, rays::kInfinity};
  return {(low + high) * 0.5, distance(low, high) / 2 + reach};
}

void DistanceRanking::set(size_t index, const Extent& extent) {
  const auto originOf = [](const Extent& of) { return rays::Vec3::read(of.origin); };
  const bool isKnown =
      index < extents_.size() && extents_[index].key == extent.key && extents_[index].reach == extent.reach;
  moved_ += isKnown ? distance(originOf(extents_[index]), originOf(extent)) : rays::kInfinity;
  if (index == extents_.size()) extents_.emplace_back();
  if (index / kBlockSize == blocks_.size()) blocks_.emplace_back();
  extents_[index] = extent;
  blocks_[index / kBlockSize].grow(extent);
}

void DistanceRanking::erase(size_t index) {
  set(index, extents_.back());
  extents_.pop_back();
  moved_ = rays::kInfinity;
  blocks_.resize((extents_.size() + kBlockSize - 1) / kBlockSize);
}

bool DistanceRanking::isOutdated(const Focus& focus) const {
  const auto isAlike = [&](const Line& a, const Line& b) {
    return moved_ + std::max(distance(a.from, b.from), distance(a.to, b.to)) <= tolerance_;
  };
  return !(moved_ <= tolerance_) || !std::ranges::equal(focus.lines, rankedLines_, isAlike);
}

double DistanceRanking::limit(size_t count) const {
  return ranking_.size() < count ? std::numeric_limits<double>::max() : ranking_.front().distance;
}

// It also shrinks the block's bounds, which edits only grow.
void DistanceRanking::rankBlock(const Focus& focus, size_t block, size_t count) {
  blocks_[block] = {};
  for (size_t index = block * kBlockSize; index < std::min((block + 1) * kBlockSize, extents_.size()); ++index) {
    const Extent& extent = extents_[index];
    blocks_[block].grow(extent);
    const double away = focus.distanceTo({rays::Vec3::read(extent.origin), extent.reach}, limit(count));
    if (!(away < limit(count))) continue;
    ranking_.push_back({away, extent.key, block});
    std::push_heap(ranking_.begin(), ranking_.end());
    if (ranking_.size() <= count) continue;
    std::pop_heap(ranking_.begin(), ranking_.end());
    ranking_.pop_back();
  }
}

bool DistanceRanking::advance(const Focus& focus, size_t closeCount, size_t count, size_t effort) {
  if (blocksDone_ == 0) {
    if (!isOutdated(focus)) return false;
    rankedLines_ = focus.lines;
    moved_ = 0;
  }
  for (size_t spent = 0; spent < effort && blocksDone_ < blocks_.size(); ++blocksDone_) {
    const size_t block = (firstBlock_ + blocksDone_) % blocks_.size();
    const bool mayBeNear = focus.distanceTo(blocks_[block].bounds(), limit(count)) < limit(count);
    if (mayBeNear) rankBlock(focus, block, count);
    spent += mayBeNear ? kBlockSize : 1;
  }
  if (blocksDone_ < blocks_.size()) return false;
  std::sort_heap(ranking_.begin(), ranking_.end());
  nearest_.clear();
  for (const Ranked& ranked : ranking_) nearest_.push_back(ranked.key);
  // The very nearest may be the ground, which says nothing of where the focus is.
  firstBlock_ = ranking_.empty() ? 0 : ranking_[ranking_.size() / 8].block;
  tolerance_ = ranking_.size() > closeCount ? kToleratedShare * std::max(ranking_[closeCount].distance, 0.0) : 0;
  ranking_.clear();
  blocksDone_ = 0;
  return true;
}

}  // namespace earshot::bridge
