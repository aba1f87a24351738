// Spreads what is fed to it over one of an envelope's triangles, in one octave. All the voices of a bus share it.
#pragma once

#include "dsp/reverb/pulse_ring.h"
#include "dsp/reverb/velvet.h"

namespace earshot::dsp {

class Diffuser {
 public:
  Diffuser(const Velvet& velvet, int blockFrames);

  // A block to add to, which wakes the diffuser. There is one for each wave, and then one for each diffuse pattern.
  float* input(int index) {
    isAwake_ = true;
    return rings_[index].input();
  }
  bool isAwake() const { return isAwake_; }
  // Spreads its diffuse inputs to the waves of `finishing`, which is itself or one that has yet to run in this block.
  // Then it adds its own waves to `waves`.
  void apply(Diffuser& finishing, WaveBlocks& waves);
  void reset();

 private:
  void spread(Diffuser& finishing);

  const Velvet* velvet_;
  int blockFrames_;
  std::vector<PulseRing> rings_;
  bool isAwake_ = false;
};

}  // namespace earshot::dsp
