// A bus's late reverb: a bank of feedback delay networks (FDNs), each with a fixed decay time.
//
// Its input comes from each voice's ReverbSend (reverb_send.h), through `addInput`.
#pragma once

#include "dsp/reverb/fdn.h"
#include "dsp/reverb/fdn_kernels.h"
#include "dsp/voice/tap_table.h"

namespace earshot::dsp {

class Reverb {
 public:
  Reverb(const FdnDesign& design, int sampleRate);

  // Adds one block of one voice to the input of each band of each FDN. Call it any number of times before `apply`.
  void addInput(const float* samples, const Spline<kSendWeights>& weights, const Vector& meanDirection);
  // Adds to the field.
  void apply(Field& field);
  void reset();
  bool isRinging() const;

 private:
  // For one FDN: the energy of this block's inputs, and the sum of their mean directions, weighted by energy.
  struct InputSummary {
    float energy = 0;
    Vector weightedDirection{};
  };

  void applyGroup(int group, Field& field);

  std::array<AllpassPair, 2> crossovers_;
  std::array<std::array<AllpassState, 2>, kFdnCount / kFdnGroupSize> crossoverStates_;
  std::array<BandBlocks, kFdnCount> inputs_;
  std::array<InputSummary, kFdnCount> summaries_;
  std::array<bool, kFdnCount> hasInput_{};
  // The last known, since the crossovers ring on after the input has ended.
  std::array<Vector, kFdnCount> meanDirections_{};
  std::vector<Fdn> fdns_;
  std::array<Block, kFdnGroupSize> merged_;
  Fdn::Scratch scratch_;
};

}  // namespace earshot::dsp
