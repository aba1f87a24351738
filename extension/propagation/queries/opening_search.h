// Looks for openings: along the way of the direct sound, and round a point.
#pragma once

#include "propagation/queries/endpoint.h"
#include "propagation/queries/openings.h"

namespace earshot::rays {

// `way` holds a start, the bends and an end. The openings are in its order.
std::vector<Opening> openingsOnWay(const View& view, std::span<const Vec3> way);

// The holes in the walls, floor and ceiling round a point.
std::vector<Opening> exitsAround(const View& view, const Endpoint& end);

}  // namespace earshot::rays
