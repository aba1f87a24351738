// Carries what a stock player puts on a private bus to a voice. Godot mixes both ends on the audio thread.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>

#include "dsp/renderer.h"

namespace earshot::bridge {

class Inlet final : public Shared {
 public:
  // Main thread. `gain` undoes the player's own panning.
  void tune(double gain, bool letsThrough) {
    gain_.store(static_cast<float>(gain), std::memory_order_relaxed);
    letsThrough_.store(letsThrough, std::memory_order_relaxed);
  }

  // Audio thread. True where the sound also goes on to the next bus, as it is.
  bool letsThrough() const { return letsThrough_.load(std::memory_order_relaxed); }

  // Audio thread. One block of interleaved stereo.
  void write(const float* frames) {
    const float gain = 0.5f * gain_.load(std::memory_order_relaxed);
    for (int i = 0; i < dsp::kBlockFrames; ++i) block_[i] = gain * (frames[2 * i] + frames[2 * i + 1]);
  }

  // Audio thread. Each block is read once, since Godot writes none while the bus sleeps.
  void read(float* samples) {
    std::ranges::copy(block_, samples);
    block_ = {};
  }

 private:
  std::array<float, dsp::kBlockFrames> block_{};
  std::atomic<float> gain_ = 1;
  std::atomic<bool> letsThrough_ = false;
};

// It never ends, and has the pitch that the player gave it.
inline std::unique_ptr<dsp::Sound> makeInletSound(std::shared_ptr<Inlet> inlet) {
  struct InletSound final : dsp::Sound {
    explicit InletSound(std::shared_ptr<Inlet> shared) : source(std::move(shared)) {}
    int read(float* samples, int frames, float) override {
      source->read(samples);
      return frames;
    }
    std::shared_ptr<Inlet> source;
  };
  return std::make_unique<InletSound>(std::move(inlet));
}

}  // namespace earshot::bridge
