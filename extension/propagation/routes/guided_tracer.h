// The reflected energy between two points, from one or two thousand rays that are steered from one to the other.
#pragma once

#include "propagation/routes/connections.h"
#include "propagation/routes/route.h"
#include "propagation/routes/solved_paths.h"

namespace earshot::rays {

// What one space of a route does to sound over time.
struct SpaceResponse {
  std::vector<Departure> passed;
  std::vector<Arrival> arrivals;
  Repetition repetition;
};

struct GuidedQuery {
  const SourceListenerPair& pair;
  bool startsAtSource;
  const Endpoint &from, &to;
  const Route& route;
  const SolvedPaths& solved;
  // Scales the number of rays.
  double rayShare = 1;
  uint64_t seed = 1;
  // Where this is given, it gets one for each space, and no wall transmits. Shut doors do on a long route.
  std::vector<SpaceResponse>* airborneResponses = nullptr;
};

struct GuidedTrace {
  // On the scale where direct sound has 1 / distance².
  Octaves energy;
  // The solved paths that the rays found, each in the order of its ray.
  std::vector<Chain> chains;
};

GuidedTrace traceGuided(const WorldView& view, const GuidedQuery& query);

}  // namespace earshot::rays
