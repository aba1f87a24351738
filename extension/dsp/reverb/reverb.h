// A bus's late reverb. It has no feedback: the voices' past is fed to shared diffusers, with the gains of
// their envelopes (feeds/cluster.h). Since those gains act as the sound arrives, a ringing tail follows the world.
//
// feeds ─▶ a diffuser for each octave and scale ─▶ crossovers ─▶ allpasses ─▶ twelve plane waves in the field
#pragma once

#include "dsp/reverb/diffuser.h"

namespace earshot::dsp {

// What all buses share.
struct ReverbDesign {
  explicit ReverbDesign(int rateHz);

  int sampleRate;
  OctaveBands bands;
  // By octave, then by scale.
  std::array<std::vector<Velvet>, kOctaveCount> velvet;
};

class Reverb {
 public:
  explicit Reverb(const ReverbDesign& design);

  Diffuser& diffuser(int octave, int scale) { return diffusers_[octave * layout::EnvelopeNode::scaleCount + scale]; }
  // Adds to the field's full-band plane.
  void apply(Field& field);
  void reset();
  bool isRinging() const { return blocksLeft_ > 0 || std::ranges::any_of(diffusers_, &Diffuser::isAwake); }

 private:
  struct Allpass {
    std::vector<WaveFrame> delay;
    int position = 0;
  };

  void diffuse(int octave, WaveFrame* frames);

  const OctaveBands& bands_;
  std::vector<Diffuser> diffusers_;
  std::array<CrossoverState, kOctaveCount> crossovers_;
  std::vector<Allpass> allpasses_;
  std::array<std::array<float, kWaves>, kHarmonics> encoding_;
  // How long the filters ring after the last diffuser has gone to sleep.
  int tailBlocks_;
  int blocksLeft_ = 0;
  WaveBlocks waves_;
  // Each octave is merged with all below it, from one of these into the other.
  std::array<std::array<WaveFrame, kBlockFrames>, 2> merged_;
};

}  // namespace earshot::dsp
