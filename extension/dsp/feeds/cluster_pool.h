// All of a renderer's clusters, and the rule by which a voice picks one.
#pragma once

#include "dsp/feeds/cluster.h"
#include "dsp/reverb/reverb.h"

namespace earshot::dsp {

class ClusterPool {
 public:
  // A voice's place. `cluster` is null for none.
  struct Place {
    Cluster* cluster = nullptr;
    // The square of the gain with which it sends, so that all members need the same feeds.
    float sendWeight = 1;
  };

  explicit ClusterPool(const ReverbDesign& design);

  // Main thread, for each bus that opens. However many clusters the others use, a bus can always have one.
  void addCluster();
  const std::shared_ptr<RingStore>& rings() const { return rings_; }

  // Audio thread, each block: `prepare`, then the voices, then `apply`.
  void prepare();
  // Each voice that has a reverb calls it.
  void countVoice() { ++countedVoices_; }
  // Returns `present` if the voice had best stay there.
  Place choose(Bus& bus, const Outline& outline, const Place& present, bool isProminent);
  // Whether a voice's reverb is no longer like that of the others in its cluster.
  static bool hasOutgrown(const Place& present, const Outline& outline);
  // Whether it is so like its cluster's, in outline and in level, that it could join it as it is.
  static bool isAlike(const Place& present, const Outline& outline);
  uint32_t newMemberId() { return ++lastMemberId_; }
  void apply();

 private:
  // Past this many, a voice joins the nearest cluster on its bus, however unlike. Chosen by hand: each costs about as
  // much as forty taps, and fewer mix the sounds of more rooms.
  static constexpr int kMaxInUse = 24;
  // Besides those, for prominent voices. Chosen by hand, as the usual ceiling of the kind `voice`.
  static constexpr int kMaxReserved = 8;

  std::span<const std::unique_ptr<Cluster>> clusters() const { return std::span(clusters_).first(usableCount_); }
  Place open(Bus& bus, const Outline& outline, bool isReserved = false);

  const OctaveBands& bands_;
  int rampBlocks_;
  std::shared_ptr<RingStore> rings_;
  std::array<std::unique_ptr<Cluster>, kMaxInUse + kMaxReserved + kMaxBuses> clusters_;
  std::atomic<int> count_ = 0;

  // The audio thread's.
  int usableCount_ = 0;
  int voices_ = 0, countedVoices_ = 0;
  uint32_t lastMemberId_ = 0;
};

}  // namespace earshot::dsp
