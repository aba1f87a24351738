// The tap table as the audio thread reads it. The thread that publishes a table checks and unpacks it.
#pragma once

#include <span>

#include "dsp/reverb/fdn_kernels.h"
#include "dsp/spatial/spherical_harmonics.h"

namespace earshot::dsp {

// No gain, volume or sample exceeds this, which is +80 dB. Chosen by hand: far above any real sound, and low enough
// that no product or square of them overflows.
inline constexpr float kMaxAmplitude = 1e4f;
// Zero for NaN too.
inline float safeAmplitude(double amplitude) {
  return amplitude > 0 ? static_cast<float>(std::min<double>(amplitude, kMaxAmplitude)) : 0;
}

// Levels are whole decibels between these. Chosen by hand: the tap budget cannot rank taps outside the range, and has a
// histogram bin for each decibel in it.
inline constexpr int kSilentLevelDb = -140, kLoudestLevelDb = 40;
int levelDbOf(float energy);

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
  // The level of the loudest tap from this one on, so that levels never rise along a table.
  int levelDb = kSilentLevelDb;
  // Of this one and all after it.
  BandEnergies energyFromHere{};
};

// The reverb send's weights: for each band, one for each FDN.
inline constexpr int kSendWeights = kBands * kFdnCount;

// The voice's late reverb. The delay of `path` is its onset.
struct ReverbEntry {
  Path path;
  // Where the reverb comes from. Its length is the directional share: 0 for diffuse sound, 1 for a plane wave.
  Vector meanDirection{};
  std::array<float, kSendWeights> weights{};
  BandEnergies energy{};
};

struct TapTable {
  double timeSeconds = 0;
  float volumeCeiling = 0;
  bool hasReverb = false;
  ReverbEntry reverb;
  int tapCount = 0;
  std::array<TapEntry, layout::TapTable::maxTaps> taps;

  // Throws on a wrong version or length. A tap or slope with a number that is not finite is left out.
  void parse(std::span<const double> packed, int sampleRate);
  double longestDelaySeconds() const;
};

// Keeps the first taps of a table, and preserves the energy of the rest. That energy goes to the late reverb, or to the
// last kept tap if there is little reverb.
struct TapCulling {
  TapCulling(const TapTable& table, int keptTaps);

  int tapCount;
  BandEnergies reverbGains{1, 1, 1};
  std::array<float, kPlanes> lastPlaneGains{};
};

}  // namespace earshot::dsp
