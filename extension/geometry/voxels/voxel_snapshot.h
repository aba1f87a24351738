// A voxel grid at one moment, as rays see it. They step through its cells, so an edit has nothing to rebuild and
// thickness is exact.
#pragma once

#include "geometry/voxels/voxel_grid.h"

namespace earshot::rays {

// Where a ray passes from one part into another, or between a part and the air.
struct CellBoundary {
  double metres = 0;
  int before = kAirPart, after = kAirPart;
  // The cell that it enters, and the axis and sign of that step. The axis is negative where the ray starts in a solid.
  Cell cell{};
  int axis = -1;
  int sign = 0;
};

class VoxelSnapshot {
 public:
  // `cellBasis` holds a cell's three sides, in metres.
  VoxelSnapshot(Cells cells, const Transform& cellBasis);

  const Cells& cells() const { return cells_; }
  Vec3 pointAt(const Vec3& inCells) const { return cellBasis_.applyBasis(inCells); }
  Vec3 inCells(const Vec3& point) const { return inverseBasis_.applyInverseBasis(point); }
  Cell cellAt(const Vec3& point) const;
  const Vec3& side(int axis) const { return axis == 0 ? cellBasis_.x : axis == 1 ? cellBasis_.y : cellBasis_.z; }
  // Of the planes between cells, towards higher indices. Its length is their number in a metre.
  const Vec3& planeNormal(int axis) const {
    return axis == 0 ? inverseBasis_.x : axis == 1 ? inverseBasis_.y : inverseBasis_.z;
  }
  // Numbers those planes through the whole grid, so that a wall is one surface however it is dug.
  int32_t surfaceOf(int axis, int plane) const { return firstSurfaces_[axis] + plane; }

  // Whether the face of a solid cell is part of a flat area wide enough for a specular reflection. A stair step is not.
  bool isWideFace(const Cell& solid, int axis, int outwards) const;

  // Calls `visit` with each boundary, from near to far, until it returns true.
  template <typename Visit>
  void traverse(const Vec3& origin, const Vec3& direction, double metres, const Visit& visit) const;

 private:
  Cells cells_;
  Transform cellBasis_, inverseBasis_;
  std::array<int32_t, 3> firstSurfaces_;
};

template <typename Visit>
void VoxelSnapshot::traverse(const Vec3& origin, const Vec3& direction, double metres, const Visit& visit) const {
  double start[3], step[3], perStep[3];
  inCells(origin).write(start);
  inCells(direction).write(step);
  CellBoundary boundary;
  Cell signs, ends;
  double exitMetres = metres;
  for (int axis = 0; axis < 3; ++axis) {
    signs[axis] = step[axis] < 0 ? -1 : 1;
    ends[axis] = cells_.chunkCounts[axis] * Chunk::kSide;
    perStep[axis] = signs[axis] / std::max(std::abs(step[axis]), 1e-100);
    const double toLow = -start[axis] * perStep[axis], toHigh = (ends[axis] - start[axis]) * perStep[axis];
    if (std::min(toLow, toHigh) > boundary.metres) {
      boundary.metres = std::min(toLow, toHigh);
      boundary.axis = axis;
      boundary.sign = signs[axis];
    }
    exitMetres = std::min(exitMetres, std::max(toLow, toHigh));
  }
  if (!(boundary.metres < exitMetres)) return;

  Cell& cell = boundary.cell;
  const auto locate = [&](int axis, int low, int high) {
    cell[axis] = static_cast<int>(std::clamp<double>(start[axis] + step[axis] * boundary.metres, low, high));
  };
  for (int axis = 0; axis < 3; ++axis) locate(axis, 0, ends[axis] - 1);
  for (;;) {
    const Chunk& chunk = *cells_.chunks[cells_.chunkIndexOf(cell)].chunk;
    // A chunk of one value is crossed in one step.
    const int stride = chunk.paletteIndices.empty() ? Chunk::kMask : 0;
    double next[3];
    const auto updateNext = [&](int axis) {
      next[axis] = ((signs[axis] > 0 ? (cell[axis] | stride) + 1 : cell[axis] & ~stride) - start[axis]) * perStep[axis];
    };
    for (int axis = 0; axis < 3; ++axis) updateNext(axis);
    for (bool isInChunk = true; isInChunk;) {
      boundary.after = cells_.partOfPaletteIndex[chunk.at(cell)];
      if (boundary.after != boundary.before && visit(boundary)) return;
      boundary.before = boundary.after;
      const int axis = next[0] <= next[1] ? (next[0] <= next[2] ? 0 : 2) : (next[1] <= next[2] ? 1 : 2);
      if (next[axis] >= metres) return;
      boundary.metres = std::max(boundary.metres, next[axis]);
      boundary.axis = axis;
      boundary.sign = signs[axis];
      const int last = signs[axis] > 0 ? cell[axis] | stride : cell[axis] & ~stride;
      for (int other = 0; stride && other < 3; ++other) locate(other, cell[other] & ~stride, cell[other] | stride);
      cell[axis] = last + signs[axis];
      isInChunk = (cell[axis] ^ last) >> Chunk::kShift == 0;
      updateNext(axis);
    }
    if (cell[boundary.axis] < 0 || cell[boundary.axis] >= ends[boundary.axis]) break;
  }
  boundary.after = kAirPart;
  if (boundary.before != kAirPart) visit(boundary);
}

}  // namespace earshot::rays
