// Stores an inlet's recent blocks, and reads them back as a voice's Sound.
#include "godot/audio/inlet.h"

#include <cmath>

#include "godot/audio/mix_clock.h"

namespace earshot::bridge {
namespace {

// A block with a larger amplitude is dropped. A player is sent to its inlet at −240 dB and the inlet undoes that, so
// anything else on the bus is amplified enormously. That happens when a player is given back to Godot: its fade-out
// shares a filter with its sound at full level. Chosen by hand: lower could drop a loud stream, higher pass a burst.
constexpr float kMaxStreamAmplitude = 1000;

class InletSound final : public dsp::Sound {
 public:
  InletSound(std::shared_ptr<Inlet> inlet, InletAttack attack) : inlet_(std::move(inlet)), attack_(std::move(attack)) {}

  int read(float* samples, int frames, float) override {
    const int64_t now = currentBlock.load(std::memory_order_relaxed), newest = now - Inlet::blocksBehind;
    if (lastRead_ < 0 && attack_.inlet) {
      next_ = std::clamp(attack_.fromBlock, now - Inlet::kKeptBlocks + 1, newest);
      // The player is moved to its own inlet just after its voice is started.
      attackUntil_ = now + 1;
    } else if (lastRead_ < 0 || lastRead_ + 1 != now) {
      next_ = newest;
    }
    lastRead_ = now;
    std::fill_n(samples, frames, 0.0f);
    if (next_ > newest) {
      bridgeGap(samples, frames);
      return frames;
    }
    bool hasSound = take(samples, frames);
    while (!hasSound && wasSilent_ && next_ <= newest) hasSound = take(samples, frames);
    wasSilent_ = !hasSound;
    return frames;
  }

 private:
  bool take(float* samples, int frames) {
    const int64_t number = next_++;
    const float* own = inlet_->at(number);
    if (own) attackUntil_ = -1;
    const bool isAttack = number <= attackUntil_;
    const float* block = isAttack && attack_.inlet ? attack_.inlet->at(number) : own;
    for (int i = 0; block && i < frames; ++i) samples[i] = (isAttack ? attack_.gain : 1) * block[i];
    return block != nullptr;
  }

  // The inlets have just fallen a block behind. Playing half of the last block backwards and then forwards fills the
  // gap with no click.
  void bridgeGap(float* samples, int frames) const {
    const float* last = inlet_->at(next_ - 1);
    for (int i = 0; last && i < frames; ++i) samples[i] = last[std::max(i, frames - 1 - i)];
  }

  std::shared_ptr<Inlet> inlet_;
  InletAttack attack_;
  int64_t next_ = 0, lastRead_ = -1, attackUntil_ = -1;
  bool wasSilent_ = true;
};

}  // namespace

void Inlet::write(const float* frames) {
  if (std::all_of(frames, frames + 2 * kBlockFrames, [](float sample) { return sample == 0; })) return;
  const int64_t now = currentBlock.load(std::memory_order_relaxed) - isLate_;
  const float gain = 0.5f * gain_.load(std::memory_order_relaxed);
  Slot& slot = slots_[now % kKeptBlocks];
  for (int i = 0; i < kBlockFrames; ++i) slot.samples[i] = gain * (frames[2 * i] + frames[2 * i + 1]);
  const auto isTooLoud = [](float sample) { return std::abs(sample) > kMaxStreamAmplitude && std::isfinite(sample); };
  slot.block = std::ranges::any_of(slot.samples, isTooLoud) ? -1 : now;
  soundedAt_.store(now, std::memory_order_relaxed);
}

const float* Inlet::at(int64_t block) const {
  const Slot& slot = slots_[block % kKeptBlocks];
  return slot.block == block ? slot.samples.data() : nullptr;
}

std::unique_ptr<dsp::Sound> makeInletSound(std::shared_ptr<Inlet> inlet, InletAttack attack) {
  return std::make_unique<InletSound>(std::move(inlet), std::move(attack));
}

}  // namespace earshot::bridge
