// Looks for openings: along the path of the direct sound, and round a point.
#pragma once

#include "propagation/routes/endpoint.h"
#include "propagation/routes/openings/openings.h"

namespace earshot::rays {

// A winding passage has no openings, but it can be cut into spaces where it bends.
enum class PathSections { onlyOpenings, alsoOfPassages };

// `path` holds a start, the diffraction points and an end. The openings are in its order.
std::vector<Opening> openingsOnPath(const WorldView& view, std::span<const Vec3> path,
                                    PathSections sections = PathSections::onlyOpenings);

// The holes in the walls, floor and ceiling round a point.
std::vector<Opening> exitsAround(const WorldView& view, const Endpoint& end);

}  // namespace earshot::rays
