// Moves a source or a listener off a face, or out of the skin of a solid.
#pragma once

#include "rays/cast.h"

namespace earshot::rays {

// Reads and writes a layout::Placement.
void placePoint(const World& world, std::span<double> placement);

}  // namespace earshot::rays
