// The memory of the clusters' histories. The threads that publish tables allocate and free it.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "dsp/feeds/envelope.h"
#include "dsp/feeds/octave_history.h"

namespace earshot::dsp {

class RingStore {
 public:
  // The rings of one history.
  class Supply {
   public:
    // Audio thread. Null until there has been an envelope.
    OctaveRings* newest() const { return newest_.load(std::memory_order_acquire); }
    // Audio thread. It will not touch older ones again.
    void noteMovedTo(const OctaveRings& rings) { inUse_.store(&rings, std::memory_order_release); }

   private:
    friend RingStore;
    void add(const TrackBlocks& blocks);
    void freeUnused();

    std::vector<std::unique_ptr<OctaveRings>> rings_;
    std::atomic<OctaveRings*> newest_ = nullptr;
    std::atomic<const OctaveRings*> inUse_ = nullptr;
  };

  explicit RingStore(const OctaveBands& bands) : bands_(bands) {}

  // Any thread but the audio thread.
  const OctaveBands& bands() const { return bands_; }
  Supply& addSupply();
  // Makes every history at least so long, since a voice may join any cluster.
  void reserve(const TrackBlocks& needed);

 private:
  const OctaveBands bands_;
  std::mutex mutex_;
  std::deque<Supply> supplies_;
  TrackBlocks blocks_{};
};

}  // namespace earshot::dsp
