// A voice's last envelope. It belongs to the thread that publishes the voice's tables.
#pragma once

#include "dsp/feeds/ring_store.h"

namespace earshot::dsp {

class EnvelopeStore {
 public:
  explicit EnvelopeStore(std::shared_ptr<RingStore> rings) : rings_(std::move(rings)) {}

  // A lead falls as soon as it must, and rises only with a quarter of a step to spare.
  int leadStepsFor(double delaySeconds) const {
    const auto stepsIn = [](double steps) { return static_cast<int>(std::clamp<double>(steps, 0, kMaxLeadSteps)); };
    const double steps = delaySeconds / kLeadStepSeconds;
    return last_ ? std::clamp(lastFrame_.leadSteps, stepsIn(steps - 0.25), stepsIn(steps)) : stepsIn(steps);
  }
  // Unpacks an envelope, unless it is the last one again, and makes the histories long enough for it.
  std::shared_ptr<const Envelope> take(std::span<const double> nodes, const EnvelopeFrame& frame) {
    if (last_ && frame == lastFrame_ && std::ranges::equal(nodes, lastNodes_)) return last_;
    const auto envelope = std::make_shared<Envelope>(nodes, frame, rings_->bands());
    envelope->serial = last_ ? last_->serial + 1 : 1;
    rings_->reserve(envelope->blocks);
    lastNodes_.assign(nodes.begin(), nodes.end());
    lastFrame_ = frame;
    return last_ = envelope;
  }

 private:
  // Shared, since a voice's handle may outlive its renderer.
  std::shared_ptr<RingStore> rings_;
  std::shared_ptr<const Envelope> last_;
  std::vector<double> lastNodes_;
  EnvelopeFrame lastFrame_;
};

}  // namespace earshot::dsp
