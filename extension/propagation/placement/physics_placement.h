// What source_placement.h does in a world, as far as the rays of a physics engine can tell.
#pragma once

#include "propagation/ray_caster.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// The outside of the props that hold the pair's source, or the open side of a surface that it is just behind.
Vec3 placeSourceByRays(const RayCaster& caster, const SourceListenerPair& pair);

}  // namespace earshot::rays
