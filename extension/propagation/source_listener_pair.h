// One source and the listener, and the time of flight between them while both move.
#pragma once

#include "geometry/ray_cast.h"

namespace earshot::rays {

struct SourceListenerPair {
  // From a layout::PackedPair.
  explicit SourceListenerPair(std::span<const double> values);

  WorldView viewOf(const World& world) const { return {world, ignoredBody, false, ignoredParts}; }
  bool hasCone() const { return coneGain.low != 1 || coneGain.mid != 1 || coneGain.high != 1; }
  // Amplitudes, for sound that leaves the source in this direction.
  Bands coneGainTowards(const Vec3& departure) const;

  Vec3 source, listener, listenerVelocity;
  double sourceRadius, listenerRadius, sourceClearance, listenerClearance;
  int32_t ignoredBody;
  double timeSeconds, speedOfSound;
  Bands airPerMetre;
  Vec3 coneAxis;
  double coneInnerCosine, coneOuterCosine;
  Bands coneGain;
  // Borrowed from the values.
  std::span<const double> ignoredParts;
};

struct TimeOfFlight {
  double delaySeconds = 0;
  Vec3 emittedAt, sourceVelocity;
  // From the anchor back to where the sound left.
  Vec3 towardsSource;
  // Spreading, air and cone, as amplitudes.
  Bands gain;

  // Seconds of delay gained per second, within an octave of pitch either way.
  double delayRate(const SourceListenerPair& pair, const Vec3& arrival) const;
};

// The sound that arrives now, having gone straight from the source to `anchor` and then `remainingMetres` further.
// `trajectory` holds the source's layout::Waypoint rows.
TimeOfFlight solveTimeOfFlight(const SourceListenerPair& pair, std::span<const double> trajectory, const Vec3& anchor,
                               double remainingMetres);

}  // namespace earshot::rays
