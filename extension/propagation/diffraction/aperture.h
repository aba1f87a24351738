// What slits and gaps let through.
#pragma once

#include "geometry/cross_section.h"
#include "propagation/diffraction/diffraction_path.h"

namespace earshot::rays {

// A narrower gap is a flaw of the level's modelling, and passes nothing. Chosen by hand, like the width from which
// layers count as separate walls. Less lets sound through the seams of a sealed room.
inline constexpr double kShutGapMetres = 2e-3;

struct Slit {
  // The width of the gap that would pass as much sound if only its area counted. A narrow one acts wider than it is.
  Bands effectiveWidth(const Bands& wavenumbers) const;
  // The most amplitude that it passes along a bend, against free field.
  Bands gain(const Bend& bend, const Bands& wavenumbers) const {
    return effectiveWidth(wavenumbers) * amplitudeOf(wavenumbers * (1 / (2 * kPi * bend.reducedMetres())));
  }

  double widthMetres = 0;
  // Of the wall that it is in.
  double depthMetres = 0;
};

// The factor on a bend's `gain` where the bend lies in a slit.
Bands slitFactor(const Slit& slit, const Bend& bend, const Bands& gain, const Bands& wavenumbers);

// What the far side of a slit reflects to a listener who is just outside its specular reflection. `side` is in a
// profile of a line that is `metres` long.
Bands sideLobeGain(const Segment& side, double metres, const Bands& wavenumbers);

// The factor on a bend's gain where its silhouette ends against something, as a jamb does under a lintel. `gapMetres`
// is the room that the path has beside the silhouette.
Bands lengthFactor(const WorldView& view, const Bend& bend, double gapMetres, const Bands& wavenumbers);

}  // namespace earshot::rays
