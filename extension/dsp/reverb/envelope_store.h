// The memory of a voice's late reverb, which the thread that publishes its tables allocates and frees.
#pragma once

#include <atomic>

#include "dsp/reverb/envelope.h"
#include "dsp/reverb/octave_history.h"

namespace earshot::dsp {

class EnvelopeStore {
 public:
  explicit EnvelopeStore(const OctaveBands& bands) : bands_(bands) {}

  // Publisher. Unpacks an envelope, unless it is the last one again, and makes the rings long enough.
  std::shared_ptr<const Envelope> take(std::span<const double> nodes, const EnvelopeFrame& frame);

  // Audio thread. Null until there has been an envelope.
  OctaveRings* newestRings() const { return newest_.load(std::memory_order_acquire); }
  // Audio thread. It will not touch older ones again.
  void noteMovedTo(const OctaveRings& rings) { inUse_.store(&rings, std::memory_order_release); }

 private:
  void growRings();

  // A copy, since a voice's handle may outlive its renderer.
  OctaveBands bands_;
  std::shared_ptr<const Envelope> last_;
  std::vector<double> lastNodes_;
  EnvelopeFrame lastFrame_;
  std::vector<std::unique_ptr<OctaveRings>> rings_;
  std::atomic<OctaveRings*> newest_ = nullptr;
  std::atomic<const OctaveRings*> inUse_ = nullptr;
};

}  // namespace earshot::dsp
