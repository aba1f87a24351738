// The level of the reflected sound between two points, for `query_path`. It has a tracer of its own, since the
// listener's needs several milliseconds to get enough rays through a doorway.
#pragma once

#include "propagation/routes/route.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// The search's points are from the listener's side. The strongest early reflections go to `taps`,
// as layout::Tap rows, and the energy of all others to `late`, by band. Returns the number of taps.
int estimateReflectedLevel(const World& world, const SourceListenerPair& pair, const RouteSearch& search,
                           std::span<double> taps, std::span<double> late);

}  // namespace earshot::rays
