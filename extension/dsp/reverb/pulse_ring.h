// The past of one signal, which sparse filters read. Once it holds only zeros it sleeps, and costs nothing.
#pragma once

#include "dsp/primitives/ring_buffer.h"
#include "dsp/reverb/reverb_kernels.h"

namespace earshot::dsp {

class PulseRing {
 public:
  PulseRing(int longestDelayFrames, int blockFrames)
      : blockFrames_(blockFrames),
        ringFrames_(((longestDelayFrames + blockFrames - 1) / blockFrames + 1) * blockFrames),
        samples_(ringFrames_ + blockFrames) {}

  // The present block, to add to. It wakes the ring.
  float* input() {
    blocksLeft_ = ringFrames_ / blockFrames_;
    hasInput_ = true;
    return present();
  }
  float* present() { return &samples_[head_]; }
  bool hasInput() const { return hasInput_; }
  bool isAwake() const { return blocksLeft_ > 0; }

  // Each block while it is awake: `commit` once the input is whole, then any `addFiltered`, then `advance`.
  void commit() {
    if (head_ == 0) std::copy_n(samples_.begin(), blockFrames_, samples_.begin() + ringFrames_);
  }
  void addFiltered(std::span<const Pulse> pulses, float* out) const {
    reverbKernels().addPulses(samples_.data(), ringFrames_, head_, pulses, blockFrames_, out);
  }
  void advance() {
    head_ = head_ + blockFrames_ == ringFrames_ ? 0 : head_ + blockFrames_;
    std::fill_n(present(), blockFrames_, 0.0f);
    hasInput_ = false;
    if (--blocksLeft_ == 0) std::fill_n(samples_.begin() + ringFrames_, blockFrames_, 0.0f);
  }
  void reset() {
    if (isAwake()) std::ranges::fill(samples_, 0.0f);
    blocksLeft_ = 0;
    hasInput_ = false;
  }

 private:
  int blockFrames_;
  int ringFrames_;
  int head_ = 0;
  int blocksLeft_ = 0;
  bool hasInput_ = false;
  // Its first block is repeated after its last.
  std::vector<float, ZeroedAllocator<float>> samples_;
};

}  // namespace earshot::dsp
