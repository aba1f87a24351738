// Allocates longer rings as envelopes grow, and frees those that the audio thread has left.
#include "dsp/feeds/ring_store.h"

namespace earshot::dsp {
namespace {

// New rings are this factor longer than is needed, and this many blocks. Chosen by hand: more allocates less often and
// wastes more. The blocks also hold a sound's start until a rough first envelope has been corrected.
constexpr double kGrowthFactor = 1.3;
constexpr int kSpareBlocks = 16;
// No feed reads the oldest blocks, which fade in when the rings grow.
constexpr int kUnreadBlocks = 3;

}  // namespace

void RingStore::Supply::add(const TrackBlocks& blocks) {
  rings_.push_back(std::make_unique<OctaveRings>(blocks));
  newest_.store(rings_.back().get(), std::memory_order_release);
}

void RingStore::Supply::freeUnused() {
  if (rings_.size() < 2) return;
  const auto inUse =
      std::ranges::find(rings_, inUse_.load(std::memory_order_acquire), &std::unique_ptr<OctaveRings>::get);
  if (inUse != rings_.end()) rings_.erase(rings_.begin(), inUse);
}

RingStore::Supply& RingStore::addSupply() {
  const std::lock_guard lock(mutex_);
  Supply& supply = supplies_.emplace_back();
  if (blocks_ != TrackBlocks{}) supply.add(blocks_);
  return supply;
}

void RingStore::reserve(const TrackBlocks& needed) {
  const std::lock_guard lock(mutex_);
  for (Supply& supply : supplies_) supply.freeUnused();
  if (std::ranges::equal(needed, blocks_, [](int wanted, int held) { return wanted + kUnreadBlocks <= held; })) return;
  for (int track = 0; track < kTracks; ++track)
    blocks_[track] = std::max(blocks_[track], static_cast<int>(kGrowthFactor * needed[track]) + kSpareBlocks);
  for (Supply& supply : supplies_) supply.add(blocks_);
}

}  // namespace earshot::dsp
