// Tells whether anything that differs between two worlds can be heard.
#pragma once

#include "propagation/reverb/ray_batch.h"

namespace earshot::rays {

// In order: a change of the static level may hide a moving body's.
enum class HeardChange { none, movingBodies, staticLevel };

// `ends` are the listener and then the sources. `batches` are the listener's rays in the earlier world.
HeardChange heardChangeBetween(const World& before, const World& after, std::span<const Vec3> ends, RayBatches batches);

}  // namespace earshot::rays
