// The way out of a stack that cannot be left out, since it is very long or stands against a wall of blocks.
#pragma once

#include "propagation/placement/enclosing_solids.h"

namespace earshot::rays {

// A point just outside the props between `prop` and the listener, or those that shut it in. `view` leaves `prop` out.
std::optional<Vec3> wayOutOfStack(const WorldView& view, const PartRange& prop, const Vec3& point,
                                  const Vec3& listener);

}  // namespace earshot::rays
