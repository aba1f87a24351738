// Adds a voice's send to a cluster's input, and reports how much of the history is the voice's.
#include "dsp/feeds/membership.h"

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

void Membership::fadeTo(float share, int fadeBlocks) {
  if (fadeBlocks == 0) {
    ramp_.reset({share});
    gain_.reset({share * std::sqrt(place_.sendWeight)});
  }
  ramp_.setTarget({share}, fadeBlocks);
  fadeBlocksLeft_ = fadeBlocks > 0 ? fadeBlocks + kSettlingBlocks : 0;
}

void Membership::join(const ClusterPool::Place& place, uint32_t id, int fadeBlocks) {
  place_ = place;
  generation_ = place.cluster->generation();
  id_ = id;
  isSending_ = true;
  isLeftBehind_ = false;
  blocks_ = silentBlocks_ = reachBlocks_ = 0;
  sent_ = 0;
  place.cluster->noteJoined();
  fadeTo(0, 0);
  fadeTo(1, fadeBlocks);
}

void Membership::leave(int fadeBlocks) {
  isSending_ = false;
  fadeTo(0, fadeBlocks);
}

void Membership::leaveBehind(int fadeBlocks) {
  if (isSending_) leave(fadeBlocks);
  isLeftBehind_ = true;
}

double Membership::sentBefore(int slotsAgo) const {
  if (slotsAgo < 0) return sent_;
  const int64_t slot = blocks_ / kSlotBlocks - std::min(slotsAgo, kSlots - 1);
  return slot < 0 ? 0 : sentBySlot_[slot % kSlots];
}

void Membership::apply(const float* samples, float energy, const Envelope* envelope, const BandEnergies& bandWeights) {
  const float share = ramp_.step()[0];
  gain_.push({share * std::sqrt(place_.sendWeight)});
  fadeBlocksLeft_ = std::max(fadeBlocksLeft_ - 1, 0);
  const bool hasSound = energy > 0 && !gain_.curve(0).isZero();
  silentBlocks_ = hasSound ? 0 : silentBlocks_ + 1;
  if (envelope) reachBlocks_ = std::max(reachBlocks_, std::ranges::max(envelope->blocks));
  if (silentBlocks_ >= reachBlocks_ + OctaveHistory::kTrailingBlocks) return end();

  Cluster& cluster = *place_.cluster;
  if (blocks_ % kSlotBlocks == 0) sentBySlot_[blocks_ / kSlotBlocks % kSlots] = sent_;
  if (hasSound) {
    signalKernels().addScaled(samples, gain_.curve(0), cluster.input());
    sent_ += energy * share * share;
  }
  if (envelope && cluster.attend()) {
    Cluster::Report report{id_, envelope, bandWeights, place_.sendWeight, isSending_};
    for (int window = 0; window < kWindows; ++window) {
      const int oldest = window + 1 < kWindows ? firstSlotOf(window + 1) : kSlots;
      report.sentEnergies[window] =
          static_cast<float>(sentBefore(firstSlotOf(window) - cluster.heldSlots() - 1) - sentBefore(oldest));
    }
    cluster.report(report);
  }
  ++blocks_;
}

}  // namespace earshot::dsp
