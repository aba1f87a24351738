// The cheap tier's rays. They only add up what they meet; ts/acoustics/probe says what that means.
#pragma once

#include "rays/pair.h"
#include "rays/space.h"

namespace earshot::rays {

inline constexpr int kMostProbeBounces = 16;

// From a layout::ProbeQuery into a layout::Probe. `ends` gets some points of the last bounce; it returns how many.
int probeSpace(const Space& space, std::span<const double> query, std::span<double> sums, std::span<double> ends);

// Into a layout::Cover.
void probeCover(const Space& space, const Pair& pair, std::span<double> cover);

// From rows of layout::Wall into rows of layout::Mirroring.
void checkMirrors(const Space& space, const Pair& pair, std::span<const double> walls, std::span<double> energies);

// Moves a source that is on a face, or just behind one, out towards the listener.
Vec3 clearOfFaces(const Space& space, const Pair& pair);

}  // namespace earshot::rays
