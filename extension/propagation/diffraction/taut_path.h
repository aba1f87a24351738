// A diffraction path: a string pulled tight from the listener to a source, over a list of edges.
#pragma once

#include "propagation/diffraction/edges.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

struct EdgeContact {
  EdgeSpan edgeSpan;
  double metres = 0;

  Vec3 point() const { return edgeSpan.at(metres); }
};

// How paths are compared in the search. Scripts work out the loss of the one that is chosen.
struct DiffractionRules {
  int maxDiffractions = 0;
  // Edges within this distance of each other count as one diffraction.
  double oneDiffractionMetres = 0;
  double wavelengthMetres = 0;
  // The loss of every diffraction but the deepest fades in over this depth into its shadow.
  double penumbraMetres = 0;

  bool isOneDiffraction(const EdgeContact& a, const EdgeContact& b) const;
  // Maekawa's approximation, which is within 1.5 dB of Kurze-Anderson and needs no logarithm.
  double energyAfter(double pathDifferenceMetres) const {
    return 1 / (3 + 40 * std::max(pathDifferenceMetres, 0.0) / wavelengthMetres);
  }
};

struct TautPath {
  // Slides each contact along its span until the path is shortest, and drops those that it no longer presses on.
  void tighten(const SourceListenerPair& pair);
  // Sets `transmittedEnergy` and `energy`.
  void evaluate(const WorldView& view, const SourceListenerPair& pair, const DiffractionRules& rules);

  std::vector<EdgeContact> contacts;
  // The share of energy that the doors, panes and narrow gaps on the way transmit.
  Bands transmittedEnergy;
  // In the mid band, against free field.
  double energy = 0;
};

}  // namespace earshot::rays
