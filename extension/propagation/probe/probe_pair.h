// The cheap tier's rays between one source and the listener.
#pragma once

#include "propagation/ray_caster.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// Into a layout::Cover.
void probeCover(const Space& space, const Pair& pair, std::span<double> cover);

// From rows of layout::Wall into rows of layout::Mirroring.
void checkMirrors(const Space& space, const Pair& pair, std::span<const double> walls, std::span<double> energies);

}  // namespace earshot::rays
