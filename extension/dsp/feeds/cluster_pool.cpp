// Gives each of a few voices a cluster of its own, and gathers a crowd into clusters by how alike their reverbs are.
#include "dsp/feeds/cluster_pool.h"

#include <utility>

namespace earshot::dsp {
namespace {

// So few voices never share. Chosen by hand: more cost time, and fewer leave less to mask
// the errors of sharing.
constexpr int kFewVoices = 8;
// A voice joins a cluster that is this near. Chosen by hand, a little over the noise between the traced envelopes of
// one room: more mixes rooms, and less makes more clusters.
constexpr float kJoinDistanceDb = kMaxMemberDistanceDb / 2;
// The send's gain makes up for a difference in level, so only this share of it counts. Chosen by hand: it keeps apart
// the two sides of a door, whose tails must part when the door moves, and not near and far sounds in the open.
constexpr float kLevelShare = 0.2f;
// Once histories of this size have been copied to longer rings, others wait for the next block. Chosen by hand: more
// risks a late block, and less lets a lengthened tail start later.
constexpr int kSamplesMovedPerBlock = 200'000;
// A guard that keeps sums of energies finite.
constexpr float kMaxSendWeight = 1e12f;

float levelDistanceDb(float energy, float other) { return std::abs(10 * std::log10(energy / other)); }

float distanceDb(const Outline& outline, const Cluster& cluster) {
  const Outline& other = cluster.reference().outline;
  const float shapeDb = outline.distanceDb(other);
  return std::isfinite(shapeDb) ? std::hypot(shapeDb, kLevelShare * levelDistanceDb(outline.energy, other.energy))
                                : INFINITY;
}

ClusterPool::Place placeIn(Cluster& cluster, const Outline& outline) {
  const float energy = cluster.reference().energy;
  return {&cluster, energy > 0 ? std::clamp(outline.energy / energy, 1 / kMaxSendWeight, kMaxSendWeight) : 1};
}

bool isLevelWrong(const ClusterPool::Place& place, const Outline& outline) {
  return !(levelDistanceDb(outline.energy / place.sendWeight, place.cluster->reference().energy) <=
           kMaxMemberDistanceDb);
}

}  // namespace

ClusterPool::ClusterPool(const ReverbDesign& design)
    : bands_(design.bands),
      rampBlocks_(rampBlocksAt(design.sampleRate)),
      rings_(std::make_shared<RingStore>(design.bands)) {
  for (int i = 0; i < kMaxInUse + kMaxReserved; ++i) addCluster();
}

void ClusterPool::addCluster() {
  const int count = count_.load(std::memory_order_relaxed);
  clusters_[count] = std::make_unique<Cluster>(bands_, rampBlocks_, rings_->addSupply());
  count_.store(count + 1, std::memory_order_release);
}

void ClusterPool::prepare() {
  usableCount_ = count_.load(std::memory_order_acquire);
  voices_ = std::exchange(countedVoices_, 0);
  int samplesToMove = kSamplesMovedPerBlock;
  for (const auto& cluster : clusters()) cluster->prepare(samplesToMove);
}

void ClusterPool::apply() {
  for (const auto& cluster : clusters()) {
    if (cluster->bus() && !cluster->bus()->isFrozen()) cluster->apply();
  }
}

bool ClusterPool::hasOutgrown(const Place& present, const Outline& outline) {
  if (present.cluster->memberCount() <= 1) return false;
  return outline.distanceDb(present.cluster->reference().outline) > kMaxMemberDistanceDb ||
         isLevelWrong(present, outline);
}

bool ClusterPool::isAlike(const Place& present, const Outline& outline) {
  const Cluster::Reference& reference = present.cluster->reference();
  return outline.distanceDb(reference.outline) <= kJoinDistanceDb &&
         levelDistanceDb(outline.energy / present.sendWeight, reference.energy) <= kJoinDistanceDb;
}

ClusterPool::Place ClusterPool::open(Bus& bus, const Outline& outline, bool isReserved) {
  const auto unused = std::ranges::find(clusters(), nullptr, &Cluster::bus);
  if (unused == clusters().end()) return {};
  (*unused)->open(bus, outline, isReserved);
  return {unused->get()};
}

ClusterPool::Place ClusterPool::choose(Bus& bus, const Outline& outline, const Place& present, bool isProminent) {
  const int voices = std::max(voices_, countedVoices_);
  const bool isCrowded = voices > kFewVoices;
  // Voices part again only when half as many are left, so that one shot does not move them to and fro.
  const bool mayStay = present.cluster && present.cluster->bus() == &bus && !hasOutgrown(present, outline) &&
                       (2 * voices > kFewVoices || present.cluster->memberCount() <= 1);
  if (mayStay && (!isCrowded || present.cluster->isReserved())) return present;

  Cluster* nearest = nullptr;
  float nearestDb = INFINITY;
  int inUse = 0, reserved = 0;
  bool isEarlier = true;
  for (const auto& cluster : clusters()) {
    inUse += cluster->bus() && !cluster->isReserved();
    isEarlier &= cluster.get() != present.cluster;
    reserved += cluster->bus() && cluster->isReserved();
    if (cluster->bus() != &bus || cluster->isReserved()) continue;
    // By choice a voice moves only to a larger cluster, or an earlier one as large, so that like clusters merge.
    if (mayStay && cluster->memberCount() + isEarlier <= present.cluster->memberCount()) continue;
    const float db = distanceDb(outline, *cluster);
    if (nearest && db >= nearestDb) continue;
    nearest = cluster.get();
    nearestDb = db;
  }
  if (isProminent && !mayStay && reserved < kMaxReserved) return open(bus, outline, true);
  if (isCrowded && nearestDb <= kJoinDistanceDb) return placeIn(*nearest, outline);
  if (mayStay) return present;
  // An empty envelope has nothing to play. A cluster only keeps its past, in case a door opens.
  if (outline.energy == 0) return isCrowded || inUse >= kMaxInUse ? Place{} : open(bus, outline);
  if (!nearest || inUse < kMaxInUse) return open(bus, outline);
  return nearest == present.cluster && !isLevelWrong(present, outline) ? present : placeIn(*nearest, outline);
}

}  // namespace earshot::dsp
