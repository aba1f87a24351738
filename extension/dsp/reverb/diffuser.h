// Spreads what is fed to it over one of an envelope's triangles, in one octave. All the voices of a bus share it.
#pragma once

#include "dsp/primitives/ring_buffer.h"
#include "dsp/reverb/velvet.h"

namespace earshot::dsp {

class Diffuser {
 public:
  // One for each wave, and then one for each diffuse pattern.
  static constexpr int kInputs = kWaves + kDiffusePatterns;

  Diffuser(const Bursts& bursts, int blockFrames);

  // A block to add to. It wakes the diffuser.
  float* input(int index) {
    blocksLeft_ = ringFrames_ / blockFrames_ + 1;
    return &samples_[index * blockFrames_];
  }
  // Once it has slept, it holds only zeros and costs nothing.
  bool isAwake() const { return blocksLeft_ > 0; }
  // Adds to `waves`, and clears the inputs.
  void apply(WaveBlocks& waves);
  void reset();

 private:
  float* ring(int wave) { return &samples_[kInputs * blockFrames_ + wave * (ringFrames_ + blockFrames_)]; }

  const Bursts* bursts_;
  int blockFrames_;
  int ringFrames_;
  int head_ = 0;
  int blocksLeft_ = 0;
  // The inputs, and then a ring for each wave, with its first block repeated after its last.
  std::vector<float, ZeroedAllocator<float>> samples_;
};

}  // namespace earshot::dsp
