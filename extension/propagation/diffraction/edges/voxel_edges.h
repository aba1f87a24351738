// The edges of a voxel grid round which sound diffracts: its corners, and not the steps of its slopes.
#pragma once

#include <optional>

#include "geometry/mesh.h"

namespace earshot::rays {

// Empty where the cell has been dug away.
std::optional<Edge> edgeOf(const VoxelSnapshot& voxels, const VoxelEdge& voxelEdge);

// False for a chunk that is known to have none.
bool mayHaveEdges(const VoxelSnapshot& voxels, size_t chunkIndex);

std::span<const VoxelEdge> edgesOfChunk(const VoxelSnapshot& voxels, size_t chunkIndex);

}  // namespace earshot::rays
