// Finds the moving bodies that enclose a point, as a carriage does its passengers.
#pragma once

#include "geometry/ray_cast.h"

namespace earshot::rays {

// Reads and writes a layout::PackedCabin. False where moving bodies do not enclose the point.
bool findCabin(const WorldView& view, std::span<double> cabin);

// The same world in other coordinates.
std::shared_ptr<World> movedWorld(const World& world, const Transform& by);

}  // namespace earshot::rays
