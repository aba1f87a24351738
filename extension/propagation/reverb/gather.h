// Gathers one source's echogram from batches of the listener's rays.
#pragma once

#include "propagation/reverb/echogram_average.h"
#include "propagation/reverb/ray_batch.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

struct GatherOptions {
  // The source room estimate, a layout::SourceRoom.
  std::span<const double> sourceRoom;
  // The paths that taps carry, whose energy is left out.
  const ChainSet& tapChains;
  // Of the segments that pass the detector in one span of the echogram, at most so many are taken, at a cast each.
  double passagesPerSpan = 0;
  // The same for connections to the source's own rays, which only a source in a small space off a large one has.
  double connectionsPerSpan = 0;
};

// Blends the mean of the batches into an average. Returns how many of the listener's rays gave something.
int gatherEchogram(const World& world, RayBatches batches, const SourceListenerPair& pair, const GatherOptions& options,
                   EchogramAverage& average);

}  // namespace earshot::rays
