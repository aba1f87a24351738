// Measures the changes that make cached rays wrong at once: the listener leaves a space, or a door moves.
#pragma once

#include "propagation/reverb/ray_batch.h"

namespace earshot::rays {

// The share of what is seen from one point that is hidden from the other, as a mean of both ways round.
double hiddenShareBetween(const World& world, const Vec3& first, const Vec3& second, uint64_t seed);

// The farthest that a body has moved which stands in an opening, before or after, and which the batches' rays come
// near. It is infinite where such a body fills its opening.
double doorMotionBetween(const World& before, const World& after, RayBatches batches);
// Whether a body has moved that reaches from one side of an opening to the other, before or after.
bool hasDoorMoved(const World& before, const World& after, const Vec3& listener);

}  // namespace earshot::rays
