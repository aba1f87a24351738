// Where a source is heard from: the open side of a surface that it is near, and the outside of props that it is in.
#pragma once

#include "geometry/ray_cast.h"

namespace earshot::rays {

// Reads and writes the source, its clearance and the ignored body of a layout::PackedPair. A source deep inside
// `housing` is not muffled by it, however large it is. Returns the pair's ignored parts.
std::vector<double> placeSource(const World& world, std::span<double> pair, int32_t housing);

}  // namespace earshot::rays
