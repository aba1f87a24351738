// A string from the listener to a source over a list of edges.
#pragma once

#include "propagation/diffraction/edges.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

struct Contact {
  Stretch stretch;
  double metres = 0;

  Vec3 point() const { return stretch.at(metres); }
};

// How paths are compared. Scripts price the winner.
struct BendRules {
  int maxBends = 0;
  double oneBendMetres = 0;
  double wavelengthMetres = 0;
  // Every bend but the deepest comes in over this depth.
  double penumbraMetres = 0;

  bool isOneBend(const Contact& a, const Contact& b) const;
  // Maekawa's approximation, which is within 1.5 dB of Kurze-Anderson and needs no logarithm.
  double energyAfter(double detourMetres) const {
    return 1 / (3 + 40 * std::max(detourMetres, 0.0) / wavelengthMetres);
  }
};

struct TautPath {
  // Slides each contact along its stretch until the string is shortest, and drops those that it no longer presses on.
  void tighten(const Pair& pair);
  // Sets `legEnergy` and `energy`.
  void appraise(const View& view, const Pair& pair, const BendRules& rules);

  std::vector<Contact> contacts;
  // What is left after the doors, panes and narrow gaps on the way.
  Bands legEnergy;
  // In the mid band, against free field.
  double energy = 0;
};

}  // namespace earshot::rays
