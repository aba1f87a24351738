// The cheap tier's rays between one source and the listener.
#pragma once

#include "rays/pair.h"
#include "rays/space.h"

namespace earshot::rays {

// Into a layout::Cover.
void probeCover(const Space& space, const Pair& pair, std::span<double> cover);

// From rows of layout::Wall into rows of layout::Mirroring.
void checkMirrors(const Space& space, const Pair& pair, std::span<const double> walls, std::span<double> energies);

// Moves a source that is on a face, or just behind one, out towards the listener.
Vec3 clearOfFaces(const Space& space, const Pair& pair);

}  // namespace earshot::rays
