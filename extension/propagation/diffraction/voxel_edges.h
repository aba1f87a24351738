// The edges of a voxel grid that sound bends round: its corners, and not the steps of its slopes.
#pragma once

#include <optional>

#include "geometry/mesh.h"

namespace earshot::rays {

// Empty where the cell has been dug away.
std::optional<Edge> edgeOf(const Volume& volume, const VoxelEdge& named);

// False for a chunk that is known to have none.
bool mayHaveEdges(const Volume& volume, size_t site);

std::span<const VoxelEdge> edgesOfChunk(const Volume& volume, size_t site);

}  // namespace earshot::rays
