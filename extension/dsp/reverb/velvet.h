// Designs bursts of velvet noise: sparse pulses of random sign, whose energy rises and falls as a triangle.
#pragma once

#include <vector>

#include "dsp/reverb/octave_bands.h"

namespace earshot::dsp {

// One burst for each wave, with an energy of 1 in its octave.
using Bursts = std::array<std::vector<Pulse>, kWaves>;

// From one of an envelope's nodes to the next, which is half of a burst.
inline double spacingSecondsOf(int scale) { return layout::EnvelopeNode::finestSeconds * (1 << scale); }

Bursts designBursts(const OctaveBand& band, int scale, uint32_t seed);

// Mixes the bits of a number (the finaliser of MurmurHash3, by Austin Appleby).
inline uint32_t scrambled(uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  return bits ^ bits >> 16;
}
inline double fractionOf(uint32_t bits) { return bits * 0x1p-32; }

}  // namespace earshot::dsp
