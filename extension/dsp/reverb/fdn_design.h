// What all feedback-delay networks share: their lines, and the pulses with which a sound fills them.
#pragma once

#include <vector>

#include "dsp/primitives/kernels.h"

namespace earshot::dsp {

// A sound enters each line as sparse noise, exactly as long as the line. The network is then as full at the first
// sample as it will ever be, so the tail is dense and exponential from its onset.
struct Pulse {
  int delayFrames = 0;
  float gain = 0;
};

struct NetworkLine {
  int frames = 0;
  // Of its feedback.
  float sign = 1;
  std::vector<Pulse> pulses;
};

// In all lines together.
inline constexpr int kMaxPulses = 256;

// Makes the Hadamard transform of sixteen lines lossless.
inline constexpr float kHadamardGain = 0.25f;

// From shortest to longest.
using NetworkDesign = std::array<NetworkLine, kLines>;

// Without loss, the network answers an impulse with white noise of power 1.
NetworkDesign designNetwork(int sampleRate);

}  // namespace earshot::dsp
