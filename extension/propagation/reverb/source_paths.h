// Rays from a source in a small space, to where they have come out into a large one. Few of the listener's rays find
// the way in, but many of the source's find the way out. The two are then connected in the large space, as in
// bidirectional path tracing (Cao, Ren, Schissler, Manocha and Zhou).
#pragma once

#include "propagation/reverb/bounce_point.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

struct SourcePathOptions {
  int rayCount = 0;
  uint64_t seed = 0;
  // Of the source's widest detector, as a measure of its space.
  double radiusMetres = 0;
  // From this height a bounce is high: see BounceHeights.
  uint32_t highDecimetres = 0;
};

// Each bounce that a connection could make high, up to the first that is. They are in the order of their rays.
std::vector<BouncePoint> traceSourcePaths(const WorldView& view, const SourceListenerPair& pair,
                                          const SourcePathOptions& options);

}  // namespace earshot::rays
