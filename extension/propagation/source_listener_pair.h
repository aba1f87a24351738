// One source and the listener, and the flight of sound between them while both move.
#pragma once

#include "geometry/ray_cast.h"

namespace earshot::rays {

struct Pair {
  // From a layout::Pair.
  explicit Pair(std::span<const double> values);

  View viewOf(const World& world) const { return {world, ignoredBody, false, ignoredParts}; }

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

struct Flight {
  double delaySeconds = 0;
  Vec3 emittedAt, sourceVelocity;
  // From the anchor back to where the sound left.
  Vec3 backwards;
  // Spreading, air and cone, as amplitudes.
  Bands gain;

  // Seconds of delay gained per second, within an octave of pitch either way.
  double delayRate(const Pair& pair, const Vec3& arrival) const;
};

// The sound that arrives now, having gone straight to `anchor` and `restMetres` more. `past` holds layout::Waypoint
// rows.
Flight solveFlight(const Pair& pair, std::span<const double> past, const Vec3& anchor, double restMetres);

}  // namespace earshot::rays
