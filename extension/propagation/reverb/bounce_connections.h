// Finds the paths that come out of a source's small space, by connecting its rays to the listener's in a large one.
#pragma once

#include "propagation/reverb/echogram_average.h"
#include "propagation/reverb/ray_batch.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// Which paths are connected. The detector leaves them out.
struct ConnectedPaths {
  explicit operator bool() const { return highDecimetres > 0; }
  bool include(int span, uint32_t highestDecimetres) const {
    return *this && span >= firstSpan && highestDecimetres >= highDecimetres;
  }

  // From this height a bounce counts as high: see BounceHeights.
  uint32_t highDecimetres = 0;
  int firstSpan = 0;
};

// For a source whose widest detector has that radius. None where the listener's rays show no enclosed space that is
// much larger than the source's.
ConnectedPaths connectedPathsFor(RayBatches batches, double radiusMetres, double speedOfSound);

struct ConnectionOptions {
  double radiusMetres = 0;
  ConnectedPaths paths;
  double connectionsPerSpan = 0;
  // From 0 up to 1.
  double phase = 0;
};

// Adds the paths of more than kMaxOrder bounces that have a high one.
void connectBounces(const WorldView& view, RayBatches batches, const SourceListenerPair& pair,
                    const ConnectionOptions& options, EchogramAverage& average);

}  // namespace earshot::rays
