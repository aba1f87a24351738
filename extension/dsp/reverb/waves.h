// The directions of the reverb's plane waves, and how energy from a direction is shared among them.
#pragma once

#include "dsp/reverb/reverb_kernels.h"
#include "dsp/spatial/spherical_harmonics.h"

namespace earshot::dsp {

// In the world.
const std::array<Vector, kWaves>& waveDirections();

// Shares of the energy, which add up to 1.
struct WaveShares {
  // In rising order.
  std::array<int, 3> waves{};
  std::array<float, 3> shares{};
  float diffuse = 1;
};

// The length of `meanDirection` is 0 for diffuse sound, and 1 for a plane wave.
WaveShares panAmongWaves(const Vector& meanDirection);

}  // namespace earshot::dsp
