// Finds the strongest diffraction path round an obstacle that hides a source.
#pragma once

#include "layouts.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

inline constexpr size_t kDiffractionPathSize =
    layout::PackedDiffractionPath::edges + layout::PackedDiffractionPath::maxEdges * layout::DiffractionEdge::stride;

// Reads a layout::DiffractionQuery, and replaces the layout::PackedDiffractionPath. Returns its mid-band energy against
// free field.
double findDiffractionPath(const World& world, const SourceListenerPair& pair, std::span<const double> query,
                           std::span<double> path);

}  // namespace earshot::rays
