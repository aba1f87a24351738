// The level of the reflected sound between two points, from one or two thousand rays.
#pragma once

#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// `bends` are those of the direct sound, from the listener's side. The strongest early reflections go to `taps`, as
// layout::Tap rows, and the energy of all others to `late`, by band. Returns the number of taps.
int sketchReflections(const World& world, const Pair& pair, std::span<const Vec3> bends, std::span<double> taps,
                      std::span<double> late);

}  // namespace earshot::rays
