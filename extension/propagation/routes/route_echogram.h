// The late reverb of a source that is so many rooms away that the listener's rays seldom get there.
#pragma once

#include "propagation/source_listener_pair.h"

namespace earshot::rays {

struct RouteTrace {
  // The direct sound's, from the listener's side.
  std::span<const Vec3> diffractionPoints;
  // Scales the rays of a query.
  double rayShare = 1;
  uint64_t seed = 1;
};

// Adds what comes through the openings between the two ends, and through no wall. Returns how many openings there are.
// With none it adds nothing.
int traceRouteEchogram(const World& world, const SourceListenerPair& pair, const RouteTrace& trace,
                       std::span<double> echogram);

}  // namespace earshot::rays
