// An inlet: carries what a stock player plays on a private bus to a voice. Both ends run on the audio thread.
#pragma once

#include <array>
#include <atomic>

#include "dsp/mixer/renderer.h"

namespace earshot::bridge {

class Inlet final : public Shared {
 public:
  // How far back a voice can start: a third of a second at 48 kHz. Chosen by hand: with fewer, a voice that starts late
  // loses the sound's attack. Each takes 2 kB.
  static constexpr int kKeptBlocks = 32;

  // Any thread. 1 while Godot mixes any inlet after the renderer. All are then read a block late, so they stay in step.
  static inline std::atomic<int> blocksBehind = 0;

  // Main thread. Whether Godot mixes this one after the renderer.
  void setLate(bool isLate) { isLate_ = isLate; }

  // Main thread. `gain` undoes the player's own volume and panning.
  void configure(double gain, bool passesThrough) {
    gain_.store(static_cast<float>(gain), std::memory_order_relaxed);
    passesThrough_.store(passesThrough, std::memory_order_relaxed);
  }

  // Any thread. The last block that was not silent.
  int64_t soundedAt() const { return soundedAt_.load(std::memory_order_relaxed); }

  // Audio thread. True if the sound also goes on to the next bus, unchanged.
  bool passesThrough() const { return passesThrough_.load(std::memory_order_relaxed); }

  // Audio thread. One block of interleaved stereo.
  void write(const float* frames);

  // Audio thread. Null for a block that was silent, or is no longer kept.
  const float* at(int64_t block) const;

 private:
  struct Slot {
    int64_t block = -1;
    std::array<float, kBlockFrames> samples;
  };

  std::array<Slot, kKeptBlocks> slots_;
  std::atomic<int64_t> soundedAt_ = -1;
  std::atomic<float> gain_ = 1;
  std::atomic<bool> passesThrough_ = false, isLate_ = false;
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
