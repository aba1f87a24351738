// What voices mix into, and the stages that they share from there to two channels.
#pragma once

#include "dsp/band_filter.h"
#include "dsp/decoder.h"
#include "dsp/reverb.h"

namespace earshot::dsp {

class Bus {
 public:
  struct Inputs {
    Field field;
    // For taps that have been through an HRIR of their own.
    StereoPlanes ears;
    Reverb reverb;
  };

  Bus(const Hrtf& hrtf, const NetworkDesign& design, int sampleRate);

  // Wakes the bus for this block.
  Inputs& inputs();
  // Renders and clears the inputs.
  void apply(const Head& head);
  // A bus that sleeps is silent and costs nothing.
  bool isAwake() const { return blocksLeft_ > 0; }
  const Stereo& output() const { return output_; }

 private:
  Inputs inputs_;
  Decoder decoder_;
  BandFilter bands_;
  Stereo output_;
  int tailBlocks_;
  int blocksLeft_ = 0;
};

}  // namespace earshot::dsp
