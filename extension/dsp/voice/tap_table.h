// The tap table as the audio thread reads it. The thread that publishes a table checks and unpacks it.
#pragma once

#include <span>

#include "dsp/feeds/envelope_store.h"
#include "dsp/primitives/amplitude.h"

namespace earshot::dsp {

// Levels are whole decibels between these. Chosen by hand: the tap budget cannot rank taps outside the range, and has a
// histogram bin for each decibel in it.
inline constexpr int kSilentLevelDb = -140, kLoudestLevelDb = 40;
int levelDbOf(float energy);

struct Path {
  double key = 0;
  double delaySeconds = 0;
  double delayRate = 0;
  // As in DelayTarget.
  double lagSeconds = 0, closingRate = 0;
};

struct TapEntry {
  Path path;
  // A unit vector, or zero for a sound from no direction.
  Vector direction{};
  std::array<float, kTapPlanes> planeGains{};
  // Of this one and all after it.
  BandEnergies energyFromHere{};
};

// What the tap budget reads of a tap in every block.
struct TapRank {
  // The level of the loudest tap from this one on, so that levels never rise along a table.
  int16_t levelDb = kSilentLevelDb;
  bool ownHrir = false;
};

// The voice's late reverb.
struct ReverbEntry {
  float energyIn(int band) const { return envelope ? gain * gain * envelope->energy[band] : 0; }

  Path path;
  float gain = 0;
  // As in layout::TapTable.
  double place = 0;
  // Null for a voice that has none.
  std::shared_ptr<const Envelope> envelope;
};

struct TapTable {
  double timeSeconds = 0;
  float volumeCeiling = 0;
  float rampSeconds = 0, onsetShare = 0, coastSeconds = 0;
  // The straight line, whether or not it sounds.
  Path straight;
  ReverbEntry reverb;
  int tapCount = 0;
  std::array<TapRank, layout::TapTable::maxTaps> ranks;
  std::array<TapEntry, layout::TapTable::maxTaps> taps;

  // Throws on a wrong version or length. A tap or node with a number that is not finite is left out.
  void parse(std::span<const double> packed, EnvelopeStore& envelopes);
  double longestDelaySeconds() const;
};

// Keeps the first taps of a table, and preserves the energy of the rest. That energy goes to the late reverb, or to the
// last kept tap if there is little reverb.
struct TapCulling {
  TapCulling(const TapTable& table, int keptTaps);

  int tapCount;
  BandEnergies reverbGains{1, 1, 1};
  std::array<float, kTapPlanes> lastPlaneGains{};
};

}  // namespace earshot::dsp
