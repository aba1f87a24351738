// The reverb's octaves at one mix rate: the rate at which each runs, the crossovers between them, and their latency.
#pragma once

#include "dsp/reverb/reverb_kernels.h"

namespace earshot::dsp {

// No octave's rate is halved more often. Its blocks are then 32 frames. More would add latency, and save next to
// nothing.
inline constexpr int kMaxHalvings = 4;

// Short allpasses after the crossovers make each pulse of velvet noise a dense cluster. Chosen by hand, with no common
// measure: longer ones smooth a sparser tail, but delay it, and lengthen the shortest decays.
inline constexpr std::array kAllpassSeconds = {0.00023, 0.00047, 0.00079, 0.00131};
inline constexpr float kAllpassGain = 0.62f;

struct OctaveBand {
  int blockFrames() const { return kBlockFrames >> halvings; }

  int halvings = 0;
  double rateHz = 0;
  // Its edges, in cycles of its own frames.
  double lowCycles = 0, highCycles = 0;
  // With the octave below.
  AllpassPair crossover;
  // The mean delay of all the filters that it passes, in its own frames.
  double latencyFrames = 0;
};

using OctaveBands = std::array<OctaveBand, kOctaveCount>;
OctaveBands octaveBandsAt(int sampleRate);

// The one of low, mid and high that an octave's centre lies in.
int bandOf(int octave);

}  // namespace earshot::dsp
