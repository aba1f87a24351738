// How the direct sound gets past and round things: all of the model, for one source.
#pragma once

#include "layouts.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

inline constexpr size_t kDiffractionSize =
    layout::PackedDiffraction::paths +
    (layout::PackedDiffraction::maxPaths + layout::PackedDiffraction::maxReflected) * layout::DiffractionRow::stride;

struct DiffractionBuffers {
  // A layout::DiffractionQuery.
  std::span<const double> query;
  // The source's layout::Waypoint rows.
  std::span<const double> trajectory;
  // A layout::PackedEdgePaths, which the next call reads again.
  std::span<double> edgePaths;
  // A layout::PackedDiffraction.
  std::span<double> result;
  // A layout::Tap row for each path that also reflects. Its key names its mirrors.
  std::span<double> taps;
};

void solveDiffraction(const World& world, const SourceListenerPair& pair, const DiffractionBuffers& buffers);

}  // namespace earshot::rays
