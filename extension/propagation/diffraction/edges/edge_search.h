// Finds paths of a few bends over the edges near the line, moving ones too. They may pass through doors and panes.
#pragma once

#include "propagation/diffraction/edges/taut_path.h"

namespace earshot::rays {

struct EdgeSearchLimits {
  size_t edges = 0;
  int rays = 0;
  // In the mid band, against free field.
  double weakestEnergy = 0;
};

std::vector<TautPath> searchNearEdges(const PathContext& context, const EdgeSearchLimits& limits);

}  // namespace earshot::rays
