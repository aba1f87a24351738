// Finds the props that touch the one round a source. Together they count as one prop, unless they are the blocks of a
// wall or a room.
#pragma once

#include "propagation/placement/solid_box.h"

namespace earshot::rays {

// Whether it is solid throughout: not an open mesh, a hollow one, or one that is the listener's room.
bool isFilled(const World& world, const SolidBox& solidBox, const Vec3& listener);

// The other props of the stack that `prop` is in.
std::vector<PartRange> stackRound(const WorldView& view, const PartRange& prop, const Vec3& point,
                                  const Vec3& listener);

}  // namespace earshot::rays
