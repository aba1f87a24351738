// A voxel grid at one moment, as rays see it. They step through its cells, so an edit has nothing to rebuild.
#pragma once

#include "geometry/voxels/voxel_grid.h"

namespace earshot::rays {

// Where a ray passes from one part into another, or between a part and the air.
struct Border {
  double metres = 0;
  int before = Cells::kAir, after = Cells::kAir;
  // The cell that it enters, along this axis and in this sense. The axis is negative where the ray starts in a solid.
  Cell cell{};
  int axis = -1;
  int sense = 0;
};

class Volume {
 public:
  // `stretch` holds a cell's three sides, in metres.
  Volume(Cells cells, const Transform& stretch);

  const Cells& cells() const { return cells_; }
  Vec3 pointAt(const Vec3& inCells) const { return stretch_.turn(inCells); }
  Vec3 inCells(const Vec3& point) const { return perCell_.turnBack(point); }
  Cell cellAt(const Vec3& point) const;
  const Vec3& side(int axis) const { return axis == 0 ? stretch_.x : axis == 1 ? stretch_.y : stretch_.z; }
  // Of the planes between cells, towards higher indices. Its length is their number in a metre.
  const Vec3& across(int axis) const { return axis == 0 ? perCell_.x : axis == 1 ? perCell_.y : perCell_.z; }
  // Numbers those planes through the whole grid, so that a wall is one surface however it is dug.
  int32_t surfaceOf(int axis, int plane) const { return firstSurfaces_[axis] + plane; }

  // Whether the face of a solid cell is part of a flat wide enough to mirror sound. A stair step is not.
  bool isBroad(const Cell& solid, int axis, int outwards) const;

  // Calls `visit` with each border, from near to far, until it returns true.
  template <typename Visit>
  void walk(const Vec3& origin, const Vec3& direction, double metres, const Visit& visit) const;

 private:
  Cells cells_;
  Transform stretch_, perCell_;
  std::array<int32_t, 3> firstSurfaces_;
};

template <typename Visit>
void Volume::walk(const Vec3& origin, const Vec3& direction, double metres, const Visit& visit) const {
  double start[3], step[3], perStep[3];
  inCells(origin).write(start);
  inCells(direction).write(step);
  Border border;
  Cell senses, ends;
  double leaves = metres;
  for (int axis = 0; axis < 3; ++axis) {
    senses[axis] = step[axis] < 0 ? -1 : 1;
    ends[axis] = cells_.chunkCounts[axis] * Chunk::kSide;
    perStep[axis] = senses[axis] / std::max(std::abs(step[axis]), 1e-100);
    const double toLow = -start[axis] * perStep[axis], toHigh = (ends[axis] - start[axis]) * perStep[axis];
    if (std::min(toLow, toHigh) > border.metres) {
      border.metres = std::min(toLow, toHigh);
      border.axis = axis;
      border.sense = senses[axis];
    }
    leaves = std::min(leaves, std::max(toLow, toHigh));
  }
  if (!(border.metres < leaves)) return;

  Cell& cell = border.cell;
  const auto locate = [&](int axis, int low, int high) {
    cell[axis] = static_cast<int>(std::clamp<double>(start[axis] + step[axis] * border.metres, low, high));
  };
  for (int axis = 0; axis < 3; ++axis) locate(axis, 0, ends[axis] - 1);
  for (;;) {
    const Chunk& chunk = *cells_.sites[cells_.siteOf(cell)].chunk;
    // A chunk of one value is crossed in one step.
    const int stride = chunk.slots.empty() ? Chunk::kMask : 0;
    double next[3];
    const auto aim = [&](int axis) {
      next[axis] =
          ((senses[axis] > 0 ? (cell[axis] | stride) + 1 : cell[axis] & ~stride) - start[axis]) * perStep[axis];
    };
    for (int axis = 0; axis < 3; ++axis) aim(axis);
    for (bool isInChunk = true; isInChunk;) {
      border.after = cells_.partOfSlot[chunk.at(cell)];
      if (border.after != border.before && visit(border)) return;
      border.before = border.after;
      const int axis = next[0] <= next[1] ? (next[0] <= next[2] ? 0 : 2) : (next[1] <= next[2] ? 1 : 2);
      if (next[axis] >= metres) return;
      border.metres = std::max(border.metres, next[axis]);
      border.axis = axis;
      border.sense = senses[axis];
      const int last = senses[axis] > 0 ? cell[axis] | stride : cell[axis] & ~stride;
      for (int other = 0; stride && other < 3; ++other) locate(other, cell[other] & ~stride, cell[other] | stride);
      cell[axis] = last + senses[axis];
      isInChunk = (cell[axis] ^ last) >> Chunk::kShift == 0;
      aim(axis);
    }
    if (cell[border.axis] < 0 || cell[border.axis] >= ends[border.axis]) break;
  }
  border.after = Cells::kAir;
  if (border.before != Cells::kAir) visit(border);
}

}  // namespace earshot::rays
