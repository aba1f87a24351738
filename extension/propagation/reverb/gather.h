// Gathers one source's echogram from a batch of the listener's rays.
#pragma once

#include "propagation/reverb/ray_batch.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

struct GatherOptions {
  // The source room estimate, a layout::SourceRoom.
  std::span<const double> sourceRoom;
  // The paths that taps carry, whose energy is left out.
  const ChainSet& tapChains;
  // The weight of this batch. The echogram keeps the rest of what it was.
  double share = 1;
};

// Returns how many rays gave something.
int gatherEchogram(const World& world, const RayBatch& batch, const SourceListenerPair& pair,
                   const GatherOptions& options, std::span<double> echogram);

}  // namespace earshot::rays
