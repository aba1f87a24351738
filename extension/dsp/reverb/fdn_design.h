// The design that all feedback delay networks (FDNs) share: their delay lines, and the pulses that feed them.
#pragma once

#include <vector>

#include "dsp/reverb/fdn_kernels.h"

namespace earshot::dsp {

// The input enters each line as sparse noise: delayed pulses, spread over the length of the line. The FDN is then as
// full at the first sample as it will ever be, so the reverb is dense and exponential from its onset.
struct Pulse {
  int delayFrames = 0;
  float gain = 0;
};

struct FdnLineDesign {
  int frames = 0;
  // Of its feedback.
  float sign = 1;
  std::vector<Pulse> pulses;
};

// In all lines together. Chosen by hand: more make the onset denser, and each costs a multiplication for every sample.
inline constexpr int kMaxPulses = 256;

// Makes the Hadamard transform of sixteen lines lossless.
inline constexpr float kHadamardGain = 0.25f;

// From shortest to longest.
using FdnDesign = std::array<FdnLineDesign, kFdnLines>;

// Without loss, the FDN answers an impulse with white noise of power 1.
FdnDesign designFdn(int sampleRate);

}  // namespace earshot::dsp
