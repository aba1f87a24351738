// A voice's part in one cluster: its share of the send, and a record of what it has sent.
#pragma once

#include "dsp/feeds/cluster_pool.h"

namespace earshot::dsp {

class Membership {
 public:
  // Null once it has ended, or its cluster has gone out of use.
  Cluster* cluster() const {
    return place_.cluster && place_.cluster->generation() == generation_ ? place_.cluster : nullptr;
  }
  const ClusterPool::Place& place() const { return place_; }
  bool isSending() const { return isSending_ && cluster(); }
  bool isFading() const { return fadeBlocksLeft_ > 0 && cluster(); }
  bool isLeftBehind() const { return isLeftBehind_; }
  int silentBlocks() const { return silentBlocks_; }

  // Its share of the send rises over so many blocks, or falls. With 0 it is there at once.
  void join(const ClusterPool::Place& place, uint32_t id, int fadeBlocks);
  void leave(int fadeBlocks);
  // The same, and its past no longer follows the voice's envelope.
  void leaveBehind(int fadeBlocks);
  void end() { place_ = {}; }
  // One block of the send, whose energy is 0 for silence. It ends once all that it has sent has rung out. With no
  // envelope, its past plays through whatever feeds the cluster has.
  void apply(const float* samples, float energy, const Envelope* envelope, const BandEnergies& bandWeights);

 private:
  // The record reaches 11 s back at 48 kHz. All that is older counts as silent.
  static constexpr int kSlots = 256;

  void fadeTo(float share, int fadeBlocks);
  double sentBefore(int slotsAgo) const;

  ClusterPool::Place place_;
  uint32_t generation_ = 0, id_ = 0;
  bool isSending_ = false, isLeftBehind_ = false;
  Ramp<1> ramp_;
  Spline<1> gain_;
  int fadeBlocksLeft_ = 0;
  int64_t blocks_ = 0;
  int silentBlocks_ = 0;
  // Of its longest envelope, since the listener may come back to where that was heard.
  int reachBlocks_ = 0;
  // All that it has sent: until now, and until the start of each slot.
  double sent_ = 0;
  std::unique_ptr<double[]> sentBySlot_{new double[kSlots]};
};

}  // namespace earshot::dsp
