// Designs bursts of velvet noise: sparse pulses of random sign, whose energy rises and falls as a triangle.
#pragma once

#include <vector>

#include "dsp/reverb/octave_bands.h"

namespace earshot::dsp {

// One for each wave.
using Bursts = std::array<std::vector<Pulse>, kWaves>;

// Diffuse sound reaches all waves, so dense bursts of a wide triangle would cost twelve times what one direction does.
// Instead a few pulses spread it over that triangle, and the bursts of this scale make those dense. Chosen by hand:
// narrower bursts colour the tail, and wider ones cost more.
inline constexpr int kFinishingScale = 2;
inline int finishingScaleOf(int scale) { return std::min(scale, kFinishingScale); }

// The filters of one diffuser.
struct Velvet {
  // Each has an energy of 1 in its octave.
  Bursts bursts;
  // With the finishing scale's bursts after them, they have an energy of 1 in all.
  Bursts spreads;
};

// From one of an envelope's nodes to the next, which is half of a burst.
inline double spacingSecondsOf(int scale) { return layout::EnvelopeNode::finestSeconds * (1 << scale); }

// For each scale.
std::vector<Velvet> designVelvet(const OctaveBand& band, uint32_t seed);

// Mixes the bits of a number (the finaliser of MurmurHash3, by Austin Appleby).
inline uint32_t scrambled(uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x85ebca6bu;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
  return bits ^ bits >> 16;
}
inline double fractionOf(uint32_t bits) { return bits * 0x1p-32; }

}  // namespace earshot::dsp
