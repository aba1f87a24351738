// The reflected energy between two points, from one or two thousand rays that are steered from one to the other.
#pragma once

#include "propagation/queries/route.h"
#include "propagation/queries/solved_paths.h"

namespace earshot::rays {

struct GuidedQuery {
  const Endpoint &from, &to;
  const Route& route;
  const SolvedPaths& solved;
  Bands airPerMetre;
  // Of the usual number of rays.
  double rayShare = 1;
};

struct GuidedTrace {
  // On the scale where direct sound has 1 / distance².
  Bands energy;
  // The solved paths that the rays met, in their order.
  std::vector<Chain> chains;
};

GuidedTrace traceGuided(const View& view, const GuidedQuery& query);

}  // namespace earshot::rays
