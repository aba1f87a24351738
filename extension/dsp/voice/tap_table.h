// A tap table, checked and made ready for the audio thread by the thread that publishes it.
#pragma once

#include <span>

#include "dsp/primitives/kernels.h"
#include "dsp/spatial/spherical_harmonics.h"

namespace earshot::dsp {

// No gain, volume or sample exceeds this, so that no product or square of them can overflow.
inline constexpr float kMaxAmplitude = 1e4f;
// Zero for NaN too.
inline float safeAmplitude(double amplitude) {
  return amplitude > 0 ? static_cast<float>(std::min<double>(amplitude, kMaxAmplitude)) : 0;
}

// Levels are whole decibels between these.
inline constexpr int kSilentLevel = -140, kLoudestLevel = 40;
int levelOf(float energy);

using BandEnergies = std::array<float, kBands>;

struct Path {
  double key = 0;
  double delaySeconds = 0;
  double delayRate = 0;
};

struct TapEntry {
  Path path;
  // A unit vector, or zero for a sound from no direction.
  Vector direction{};
  std::array<float, kPlanes> planeGains{};
  bool ownHrir = false;
  // Of the loudest from this one on, so that levels never rise along a table.
  int level = kSilentLevel;
  // Of this one and all after it.
  BandEnergies energyFromHere{};
};

// Band after band, one weight for each network.
inline constexpr int kLateWeights = kBands * kNetworks;

struct LateEntry {
  Path path;
  // The direction, times the directional share.
  Vector pull{};
  std::array<float, kLateWeights> weights{};
  BandEnergies energy{};
};

struct TapTable {
  double timeSeconds = 0;
  float volumeCeiling = 0;
  bool hasLate = false;
  LateEntry late;
  int tapCount = 0;
  std::array<TapEntry, layout::TapTable::maxTaps> taps;

  // Throws on a wrong version or length. A tap or slope with a number that is not finite is left out.
  void parse(std::span<const double> packed, int sampleRate);
  double longestDelaySeconds() const;
};

// Where the energy of the taps past the first few goes: into the tail, or, where there is little of one, the last tap.
struct Folding {
  Folding(const TapTable& table, int keptTaps);

  int tapCount;
  BandEnergies lateGains{1, 1, 1};
  std::array<float, kPlanes> lastPlaneGains{};
};

}  // namespace earshot::dsp
