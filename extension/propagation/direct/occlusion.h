// How much of a source the listener can see, and what gets through the rest.
#pragma once

#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// Writes a layout::Cover.
void measureCover(const World& world, const Pair& pair, std::span<double> cover);

}  // namespace earshot::rays
