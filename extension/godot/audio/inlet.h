// Carries what a stock player puts on a private bus to a voice. Godot mixes both ends on the audio thread.
#pragma once

#include <array>
#include <atomic>

#include "dsp/mixer/renderer.h"

namespace earshot::bridge {

class Inlet final : public Shared {
 public:
  // How far back a voice can start.
  static constexpr int kKeptBlocks = 32;

  // Any thread. 1 while Godot mixes any inlet after the renderer: all are then read that far behind, and so in step.
  static inline std::atomic<int> blocksBehind = 0;

  // Main thread. Whether Godot mixes this one after the renderer.
  void setLate(bool isLate) { isLate_ = isLate; }

  // Main thread. `gain` undoes the player's own volume and panning.
  void tune(double gain, bool letsThrough) {
    gain_.store(static_cast<float>(gain), std::memory_order_relaxed);
    letsThrough_.store(letsThrough, std::memory_order_relaxed);
  }

  // Any thread. The last block that was not silent.
  int64_t soundedAt() const { return soundedAt_.load(std::memory_order_relaxed); }

  // Audio thread. True where the sound also goes on to the next bus, as it is.
  bool letsThrough() const { return letsThrough_.load(std::memory_order_relaxed); }

  // Audio thread. One block of interleaved stereo.
  void write(const float* frames);

  // Audio thread. Null for a block that was silent, or is no longer kept.
  const float* at(int64_t block) const;

 private:
  struct Slot {
    int64_t block = -1;
    std::array<float, dsp::kBlockFrames> samples;
  };

  std::array<Slot, kKeptBlocks> slots_;
  std::atomic<int64_t> soundedAt_ = -1;
  std::atomic<float> gain_ = 1;
  std::atomic<bool> letsThrough_ = false, isLate_ = false;
};

// The start of a sound that was played into another inlet, before it had its own.
struct InletAttack {
  std::shared_ptr<Inlet> inlet;
  int64_t fromBlock = 0;
  float gain = 1;
};

// It never ends, and has the pitch that the player gave it. With an attack it runs late, and catches up in silence.
std::unique_ptr<dsp::Sound> makeInletSound(std::shared_ptr<Inlet> inlet, InletAttack attack);

}  // namespace earshot::bridge
