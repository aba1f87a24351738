// What the things in and round the Fresnel zone do to the direct sound, from a ring of path profiles round its line.
// Each direction counts by how near its way is to the straight line, as in Kirchhoff's integral, but with a smooth
// weight in place of the phase: that gives the level of a band, with no fringes.
#pragma once

#include <optional>

#include "propagation/diffraction/diffraction_path.h"
#include "propagation/diffraction/profiles/profile_ring.h"

namespace earshot::rays {

struct LineOfSight {
  Vec3 listener, source;
  // In radians a metre.
  Bands wavenumbers;
};

// The share of what its outline hides that a thing of this width really takes. Sound flows round one that is well under
// a wavelength wide (Rayleigh). The half-way point, at about half a wavelength, is read from the exact field of a
// strip.
inline Bands scatteringEfficiency(const Bands& wavenumbers, double widthMetres) {
  constexpr float kHalfPhase = 3;
  return (wavenumbers * std::min(widthMetres, kFarMetres)).map([](float phase) {
    return phase * phase / (phase * phase + kHalfPhase * kHalfPhase);
  });
}

struct LitZone {
  // The amplitude that is left if the obstacles let nothing through.
  Bands gain = Bands::all(1);
  // The silhouette that takes most.
  std::optional<Contact> nearest;
  double radiusMetres = 0;
  // What that silhouette adds to `gain` by being round.
  Bands roundGain;
};

// For a clear line.
LitZone measureLitZone(const WorldView& view, const LineOfSight& line);

struct WaysRound {
  // Whether a path that was found otherwise is one that these already count.
  bool covers(const DiffractionPath& path) const;

  // The shortest first.
  std::vector<DiffractionPath> paths;
  // Of the way in each profile. Infinite where it has none.
  std::array<double, ProfileRing::kCount> pathDifferences{};
  // Only the seal of a face blocks the line, which counts as clear. There are no paths.
  bool isGrazing = false;
};

// For a blocked line: the ways round that lie in one plane with it.
WaysRound findWaysRound(const WorldView& view, const LineOfSight& line, double mostPathDifference);

// Takes from each path what the things that it only passes near hide of its Fresnel zone. The strongest comes first.
void passNearThings(const WorldView& view, const Bands& wavenumbers, std::span<DiffractionPath> paths);

}  // namespace earshot::rays
