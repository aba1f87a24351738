// The paths over edges that a source keeps from tick to tick. They find doorways, zigzags and long ways, which lie in
// no one plane with the line.
#pragma once

#include "layouts.h"
#include "propagation/diffraction/profiles/fresnel_zone.h"

namespace earshot::rays {

inline constexpr size_t kEdgePathSize =
    layout::PackedEdgePath::edges + layout::PackedEdgePath::maxEdges * layout::DiffractionEdge::stride;
inline constexpr size_t kEdgePathsSize =
    layout::PackedEdgePaths::paths + layout::PackedEdgePaths::count * kEdgePathSize;

// Follows the paths in a layout::PackedEdgePaths, searches for better ones if the layout::DiffractionQuery says so, and
// writes them back. Returns them together with `ways`, the strongest first, with no path counted twice.
std::vector<DiffractionPath> withEdgePaths(const WorldView& view, const LineOfSight& line, WaysRound ways,
                                           std::span<const double> query, std::span<double> kept);

}  // namespace earshot::rays
