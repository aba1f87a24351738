// One bus of the renderer: the inputs that voices mix into, then its reverb, ambisonic decoder and band filters.
#pragma once

#include "dsp/low_band/low_band_field.h"
#include "dsp/mixer/band_filter.h"
#include "dsp/reverb/reverb.h"
#include "dsp/spatial/ambisonic_decoder.h"

namespace earshot::dsp {

class Bus {
 public:
  struct TapInputs {
    explicit TapInputs(int sampleRate) : lowBand(sampleRate) {}

    Field field;
    LowBandField lowBand;
    // Taps that have been through an HRIR of their own join the front pair.
    SpeakerPlanes speakers;
  };
  struct Inputs : TapInputs {
    Reverb reverb;
  };

  Bus(const Hrtf& hrtf, const ReverbDesign& design, std::span<const float> highPass);

  // Wakes the bus for this block.
  Inputs& inputs();
  // While its game is paused, it is not rendered and all that feeds it stands still.
  void setFrozen(bool isFrozen) { isFrozen_ = isFrozen; }
  bool isFrozen() const { return isFrozen_; }
  // Renders the first `pairs` speaker pairs, and clears the inputs.
  void apply(const Head& head, int pairs);
  // Fades the reverb out, and then clears it.
  void cutTail();
  // How often it has been cleared. Its clusters then forget what has been sent to them.
  int cutCount() const { return cutCount_; }
  // Clears everything at once, with no fade. For a bus that is not being heard.
  void clear(const Head& head);
  // How long it can sound after its inputs have fallen silent, not counting the reverb.
  int tailBlocks() const { return tailBlocks_; }
  // A bus that sleeps is silent and costs nothing.
  bool isAwake() const { return blocksLeft_ > 0; }
  const Stereo& output(int pair) const { return outputs_[pair]; }

 private:
  void fadeReverb();
  void clearReverb();
  void delayFullBand();

  Inputs inputs_;
  // For the harmonics of the field, and then the front pair.
  std::vector<History> fullBandDelays_;
  AmbisonicDecoder decoder_;
  std::vector<BandFilter> bands_;
  std::array<Stereo, kSpeakerPairs> outputs_;
  Field fading_;
  int cutBlocks_;
  int cutBlocksLeft_ = 0;
  int cutCount_ = 0;
  int tailBlocks_;
  int blocksLeft_ = 0;
  bool isFrozen_ = false;
};

}  // namespace earshot::dsp
