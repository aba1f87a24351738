// Keeps a voice's last envelope, and allocates longer rings for its history as its envelopes grow.
#include "dsp/reverb/envelope_store.h"

namespace earshot::dsp {
namespace {

// New rings are this factor longer than is needed, and this many blocks. Chosen by hand: more allocates less often and
// wastes more. The blocks also hold a sound's start until a rough first envelope has been corrected.
constexpr double kGrowthFactor = 1.3;
constexpr int kSpareBlocks = 16;
// No feed reads the oldest blocks, which fade in when the rings grow.
constexpr int kUnreadBlocks = 3;

}  // namespace

std::shared_ptr<const Envelope> EnvelopeStore::take(std::span<const double> nodes, const EnvelopeFrame& frame) {
  const auto inUse =
      std::ranges::find(rings_, inUse_.load(std::memory_order_acquire), &std::unique_ptr<OctaveRings>::get);
  if (inUse != rings_.end()) rings_.erase(rings_.begin(), inUse);

  if (last_ && frame == lastFrame_ && std::ranges::equal(nodes, lastNodes_)) return last_;

  const auto envelope = std::make_shared<Envelope>(nodes, frame, bands_);
  envelope->serial = last_ ? last_->serial + 1 : 1;
  last_ = envelope;
  lastNodes_.assign(nodes.begin(), nodes.end());
  lastFrame_ = frame;
  growRings();
  return last_;
}

void EnvelopeStore::growRings() {
  std::array<int, kOctaveCount> blocks{};
  bool isLongEnough = true;
  for (int octave = 0; octave < kOctaveCount; ++octave) {
    const int held = rings_.empty() ? 0 : rings_.back()->blocks[octave];
    isLongEnough &= last_->blocks[octave] + kUnreadBlocks <= held;
    blocks[octave] = std::max(held, static_cast<int>(kGrowthFactor * last_->blocks[octave]) + kSpareBlocks);
  }
  if (isLongEnough) return;
  rings_.push_back(std::make_unique<OctaveRings>(bands_, blocks));
  newest_.store(rings_.back().get(), std::memory_order_release);
}

}  // namespace earshot::dsp
