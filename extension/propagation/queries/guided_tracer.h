// The reflected energy between two points, from one or two thousand rays that are steered from one to the other.
#pragma once

#include "propagation/queries/route.h"
#include "propagation/queries/solved_paths.h"

namespace earshot::rays {

struct GuidedQuery {
  const Endpoint &from, &to;
  const Route& route;
  const SolvedPaths& solved;
  Octaves airPerMetre;
  // Scales the number of rays.
  double rayShare = 1;
};

struct GuidedTrace {
  // On the scale where direct sound has 1 / distance².
  Octaves energy;
  // The solved paths that the rays found, each in the order of its ray.
  std::vector<Chain> chains;
};

GuidedTrace traceGuided(const WorldView& view, const GuidedQuery& query);

}  // namespace earshot::rays
