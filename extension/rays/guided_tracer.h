// The reflected energy between two points, from one or two thousand rays that are steered from one to the other.
#pragma once

#include "rays/chains.h"
#include "rays/route.h"

namespace earshot::rays {

// The mirror paths that the image method solves, and the rays therefore leave out.
struct SolvedPaths {
  // Empty for a surface so small that a few rays may miss it, unless it is one of `facets`.
  std::optional<Chain::Link> mirrorAt(const Hit& hit, const Ray& ray) const;

  int mostOrder = 0;
  std::vector<Chain::Link> facets;
};

struct GuidedQuery {
  const Endpoint &from, &to;
  const Route& route;
  const SolvedPaths& solved;
  Bands airPerMetre;
};

struct GuidedTrace {
  // On the scale where direct sound has 1 / distance².
  Bands energy;
  // The solved paths that the rays met, in their order.
  std::vector<Chain> chains;
};

GuidedTrace traceGuided(const View& view, const GuidedQuery& query);

}  // namespace earshot::rays
