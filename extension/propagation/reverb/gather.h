// Collects one source's share of a batch of the listener's rays.
#pragma once

#include "propagation/reverb/ray_batch.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

struct Gathering {
  // A layout::Survey.
  std::span<const double> survey;
  // The paths that taps carry, whose energy is left out.
  const ChainSet& carried;
  // The echogram becomes this share of the new and the rest of what it was.
  double share = 1;
};

// Returns how many rays gave something.
int gatherEchogram(const World& world, const RayBatch& batch, const Pair& pair, const Gathering& gathering,
                   std::span<double> echogram);

}  // namespace earshot::rays
