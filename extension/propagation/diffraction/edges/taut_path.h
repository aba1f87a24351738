// A string pulled tight from the listener to a source, over a list of edges.
#pragma once

#include "propagation/diffraction/edges/edges.h"
#include "propagation/diffraction/profiles/fresnel_zone.h"

namespace earshot::rays {

// A path may gain this factor of energy, 6 dB, from being tightened, so a search goes on that far below what it wants.
// Chosen by hand. More finds better paths, and casts more rays.
inline constexpr double kTighteningGain = 4;
// A second path is wanted down to this share of the first one's energy. Chosen by hand. Less lengthens the search, for
// a path that the first masks.
inline constexpr double kSecondPathShare = 0.1;

struct EdgeContact {
  EdgeSpan edgeSpan;
  double metres = 0;

  Vec3 point() const { return edgeSpan.at(metres); }
};

// Edges that are so close together count as one bend.
bool areClose(const EdgeContact& a, const EdgeContact& b);

struct PathContext {
  const WorldView& view;
  const LineOfSight& line;
  // Whether a segment that meets a small or a round thing goes round it. That costs a ring of profiles.
  bool goesRoundObstacles = false;
};

struct TautPath {
  // Slides each contact along its span until the path is shortest, and drops those that it no longer presses on.
  void tighten(const LineOfSight& line);
  // Sets the members after `contacts`.
  void evaluate(const PathContext& context);

  std::vector<EdgeContact> contacts;
  DiffractionPath path;
  // The share of energy that the doors and panes on the way transmit.
  Bands transmittedEnergy;
  // In the mid band, against free field.
  double energy = 0;
};

// Evaluated. Tightening may pull a path into an obstacle, and the slack one is then the better. To get
// clear of one, it may grow to the slack one's length, or to `allowedMetres`.
TautPath tightened(const PathContext& context, TautPath slack, double allowedMetres = 0);

}  // namespace earshot::rays
