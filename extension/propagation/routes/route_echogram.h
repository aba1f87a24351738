// The late reverb of a source that is so many rooms away that the listener's rays seldom get there.
#pragma once

#include "propagation/routes/route.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

struct RouteTrace {
  // Its points are from the listener's side.
  RouteSearch search;
  // Scales the rays of a query.
  double rayShare = 1;
  uint64_t seed = 1;
};

// Adds what comes through the openings between the two ends, and through no wall. Returns how many openings there are.
// It is 0 where they lead to no end, and −1 where the search is unfinished. Nothing is added then.
int traceRouteEchogram(const World& world, const SourceListenerPair& pair, const RouteTrace& trace,
                       std::span<double> echogram);

}  // namespace earshot::rays
