// Finds the triangles and the voxel faces that a rectangle cuts. It is compiled once for each instruction set.
#include "geometry/cross_section.h"

#include <bit>

namespace earshot::rays::EARSHOT_ISA {
namespace {

// Taken off the seal of a triangle's sides, which would draw the tip of a sliver out by centimetres.
constexpr double kUnsealMetres = 0.99 * kSealMetres;

// The rectangle in the coordinates of a mesh, or in the cells of a grid.
class Cutter {
 public:
  // `x` and `y` are the steps for a metre along the plane's axes.
  Cutter(const Vec3& origin, const Vec3& x, const Vec3& y, const Rectangle& rectangle)
      : origin_(origin), x_(x), y_(y), rectangle_(rectangle) {
    const Vec3 normal = normalized(cross(x, y));
    const Vec2 middle = lerp(rectangle.low, rectangle.high, 0.5), half = rectangle.high - middle;
    const Vec3 centre = origin + x * middle.x + y * middle.y;
    centre.write(centre_);
    // Floats round more far from the mesh's origin.
    const double slack = kSealMetres + 1e-6 * largestCoordinate(centre);
    slack_ = static_cast<float>(slack + 1e-6 * (half.x + half.y));
    x.write(steps_[0]);
    y.write(steps_[1]);
    const Vec3 axes[] = {normal, normalized(cross(y, normal)), normalized(cross(normal, x))};
    for (int axis = 0; axis < 3; ++axis) {
      axes[axis].write(axes_[axis]);
      reach_[axis] =
          static_cast<float>(std::abs(dot(axes[axis], x)) * half.x + std::abs(dot(axes[axis], y)) * half.y + slack);
      extent_[axis] = static_cast<float>(std::abs(x[axis]) * half.x + std::abs(y[axis]) * half.y + slack);
    }
  }

  // The separating-axis test, on the axes of the box and of the rectangle. An unused slot of a node fails it.
  [[gnu::always_inline]] bool touches(float lowX, float lowY, float lowZ, float highX, float highY, float highZ) const {
    const float x = (lowX + highX) / 2 - centre_[0], y = (lowY + highY) / 2 - centre_[1],
                z = (lowZ + highZ) / 2 - centre_[2];
    const float halfX = (highX - lowX) / 2, halfY = (highY - lowY) / 2, halfZ = (highZ - lowZ) / 2;
    const auto overlaps = [&](int axis) {
      const float* a = axes_[axis];
      return std::abs(a[0] * x + a[1] * y + a[2] * z) <=
             std::abs(a[0]) * halfX + std::abs(a[1]) * halfY + std::abs(a[2]) * halfZ + reach_[axis];
    };
    return (std::abs(x) <= halfX + extent_[0]) & (std::abs(y) <= halfY + extent_[1]) &
           (std::abs(z) <= halfZ + extent_[2]) & overlaps(0) & overlaps(1) & overlaps(2);
  }

  // All the children that it touches are fetched at once, since most of its time is cache misses.
  template <typename Visit>
  void forLeaves(const Bvh& bvh, const TrianglePacket* packets, const Visit& visit, int index = 0) const {
    if (bvh.nodes.empty()) return;
    const BvhNode& node = bvh.nodes[index];
    int32_t isTouched[BvhNode::kWidth];
#pragma GCC unroll 1
    for (int slot = 0; slot < BvhNode::kWidth; ++slot) {
      isTouched[slot] = touches(node.bounds[0][slot], node.bounds[1][slot], node.bounds[2][slot], node.bounds[3][slot],
                                node.bounds[4][slot], node.bounds[5][slot]);
    }
    unsigned mask = 0;
    for (int slot = 0; slot < BvhNode::kWidth; ++slot) mask |= static_cast<unsigned>(isTouched[slot]) << slot;
    for (unsigned rest = mask; rest; rest &= rest - 1) {
      const int32_t child = node.children[std::countr_zero(rest)];
      const void* next = child >= 0 ? static_cast<const void*>(&bvh.nodes[child])
                         : packets  ? packets + ~child
                                    : nullptr;
      for (size_t offset = 0; next && offset < sizeof(BvhNode) + 32; offset += 64)
        __builtin_prefetch(static_cast<const char*>(next) + offset);
    }
    for (; mask; mask &= mask - 1) {
      const int32_t child = node.children[std::countr_zero(mask)];
      if (child < 0) {
        visit(~child);
      } else {
        forLeaves(bvh, packets, visit, child);
      }
    }
  }

  // The face lies in the first plane, and in front of the others.
  template <size_t kPlanes>
  [[gnu::always_inline]] bool cut(const Plane (&planes)[kPlanes], Segment& segment) const {
    const auto gradientOf = [&](const Plane& plane) { return Vec2{dot(plane.normal, x_), dot(plane.normal, y_)}; };
    const Vec2 gradient = gradientOf(planes[0]), along{-gradient.y, gradient.x};
    const double squared = dot(gradient, gradient);
    if (squared < 1e-12) return false;
    const Vec2 foot = gradient * (-planes[0].signedDistanceTo(origin_) / squared);
    LineRange range;
    for (size_t side = 1; side < kPlanes; ++side) {
      const Vec2 inwards = gradientOf(planes[side]);
      range.keep(planes[side].signedDistanceTo(origin_) + dot(inwards, foot), dot(inwards, along));
    }
    if (range.isEmpty()) return false;
    range.keep(foot.x - rectangle_.low.x, along.x);
    range.keep(rectangle_.high.x - foot.x, -along.x);
    range.keep(foot.y - rectangle_.low.y, along.y);
    range.keep(rectangle_.high.y - foot.y, -along.y);
    segment = {foot + along * range.first, foot + along * range.last};
    return !range.isEmpty();
  }

  // A bit for each triangle that the plane may cut. It takes all four at once, in floats, and with the seal.
  [[gnu::always_inline]] unsigned lanesCut(const TrianglePacket& packet) const {
    constexpr int kWidth = TrianglePacket::kWidth;
    float slopesX[4][kWidth], slopesY[4][kWidth], heights[4][kWidth];
    for (int slot = 0; slot < 4; ++slot) {
      const auto& rows = packet.planes[slot];
      for (int lane = 0; lane < kWidth; ++lane) {
        const auto along = [&](const float* a) {
          return rows[0][lane] * a[0] + rows[1][lane] * a[1] + rows[2][lane] * a[2];
        };
        slopesX[slot][lane] = along(steps_[0]);
        slopesY[slot][lane] = along(steps_[1]);
        heights[slot][lane] = along(centre_) - rows[3][lane];
      }
    }
    // The line in which the two planes meet passes a triangle by if it leaves one side before it has entered another.
    float values[3][kWidth], rates[3][kWidth];
    for (int side = 0; side < 3; ++side) {
      for (int lane = 0; lane < kWidth; ++lane) {
        const float x = slopesX[0][lane], y = slopesY[0][lane];
        values[side][lane] = (heights[side + 1][lane] + slack_) * (x * x + y * y) -
                             heights[0][lane] * (slopesX[side + 1][lane] * x + slopesY[side + 1][lane] * y);
        rates[side][lane] = slopesY[side + 1][lane] * x - slopesX[side + 1][lane] * y;
      }
    }
    int32_t isMissed[kWidth] = {};
    for (int side = 0; side < 3; ++side) {
      const int next = (side + 1) % 3;
      for (int lane = 0; lane < kWidth; ++lane) {
        isMissed[lane] |=
            (rates[side][lane] * rates[next][lane] < 0) &
            (values[side][lane] * std::abs(rates[next][lane]) + values[next][lane] * std::abs(rates[side][lane]) < 0);
      }
    }
    unsigned mask = 0;
    for (int lane = 0; lane < kWidth; ++lane)
      mask |= static_cast<unsigned>(!isMissed[lane] & (packet.triangles[lane] >= 0)) << lane;
    return mask;
  }

  Vec3 normal() const { return Vec3::read(axes_[0]); }
  const Vec3& origin() const { return origin_; }
  // Of the box round the rectangle.
  double low(int axis) const { return centre_[axis] - extent_[axis]; }
  double high(int axis) const { return centre_[axis] + extent_[axis]; }

 private:
  Vec3 origin_, x_, y_;
  Rectangle rectangle_;
  float centre_[3], extent_[3], axes_[3][3], reach_[3], steps_[2][3], slack_;
};

void cutTriangles(const WorldView& view, const Instance& instance, const Cutter& cutter,
                  std::vector<Segment>& segments) {
  const Mesh& mesh = *instance.mesh;
  const std::vector<Part>& parts = instance.piece->parts;
  cutter.forLeaves(mesh.bvh, mesh.packets.data(), [&](int leaf) {
    const TrianglePacket& packet = mesh.packets[leaf];
    for (unsigned mask = cutter.lanesCut(packet); mask; mask &= mask - 1) {
      const int lane = std::countr_zero(mask);
      const auto planeAt = [&](int slot) {
        const auto& rows = packet.planes[slot];
        return Plane{{rows[0][lane], rows[1][lane], rows[2][lane]}, rows[3][lane] + (slot ? kUnsealMetres : 0)};
      };
      Segment segment;
      if (cutter.cut({planeAt(0), planeAt(1), planeAt(2), planeAt(3)}, segment) &&
          view.sees(parts[parts.size() == 1 ? 0 : mesh.trianglesOf(leaf)[lane].part]))
        segments.push_back(segment);
    }
  });
}

void cutCell(const Cells& cells, const Cell& cell, const Cutter& cutter, std::vector<Segment>& segments) {
  // In cells. It keeps the segments of neighbouring faces together through rounding.
  constexpr double kOverlap = 1e-5;
  constexpr Vec3 kAxes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2, first = (axis + 1) % 3, second = (axis + 2) % 3;
    Cell beside = cell;
    beside[axis] += face & 1 ? 1 : -1;
    Segment segment;
    if (!cells.isSolid(beside) &&
        cutter.cut({Plane{kAxes[axis], static_cast<double>(cell[axis] + (face & 1))},
                    Plane{kAxes[first], cell[first] - kOverlap}, Plane{-kAxes[first], -cell[first] - 1 - kOverlap},
                    Plane{kAxes[second], cell[second] - kOverlap}, Plane{-kAxes[second], -cell[second] - 1 - kOverlap}},
                   segment))
      segments.push_back(segment);
  }
}

// Visits the cells that the plane passes through, in columns along the axis that it is most nearly square to.
void cutCells(const Cells& cells, const CellBox& box, const Cutter& cutter, std::vector<Segment>& segments) {
  const Vec3 normal = cutter.normal();
  const double largest = largestCoordinate(normal);
  const int axis = std::abs(normal.x) == largest ? 0 : std::abs(normal.y) == largest ? 1 : 2;
  const int first = (axis + 1) % 3, second = (axis + 2) % 3;
  const double firstSlope = -normal[first] / normal[axis], secondSlope = -normal[second] / normal[axis],
               spread = (std::abs(firstSlope) + std::abs(secondSlope)) / 2 + 1e-3;
  const Chunk& chunk = *cells.chunks[cells.chunkIndexOf(box.low)].chunk;
  const Vec3& origin = cutter.origin();
  Cell cell;
  for (cell[first] = box.low[first]; cell[first] < box.high[first]; ++cell[first]) {
    for (cell[second] = box.low[second]; cell[second] < box.high[second]; ++cell[second]) {
      const double middle = origin[axis] + firstSlope * (cell[first] + 0.5 - origin[first]) +
                            secondSlope * (cell[second] + 0.5 - origin[second]);
      const double last = std::min(middle + spread, box.high[axis] - 1.0);
      for (cell[axis] = static_cast<int>(std::clamp<double>(middle - spread, box.low[axis], box.high[axis]));
           cell[axis] <= last; ++cell[axis]) {
        if (cells.partOfPaletteIndex[chunk.at(cell)] != kAirPart) cutCell(cells, cell, cutter, segments);
      }
    }
  }
}

bool isChunkAll(const Cells& cells, const Cell& cell, bool isSolid) {
  return cells.contains(cell) && cells.chunks[cells.chunkIndexOf(cell)].chunk->paletteIndices.empty() &&
         cells.isSolid(cell) == isSolid;
}

bool hasFaces(const Cells& cells, const Cell& corner) {
  if (!isChunkAll(cells, corner, true)) return !isChunkAll(cells, corner, false);
  for (int face = 0; face < 6; ++face) {
    Cell beside = corner;
    beside[face / 2] += face & 1 ? Chunk::kSide : -1;
    if (!isChunkAll(cells, beside, true)) return true;
  }
  return false;
}

// Halves a box of cells along the borders of chunks, down to the single chunks that the rectangle touches.
void cutChunks(const Cells& cells, const CellBox& box, const Cutter& cutter, std::vector<Segment>& segments) {
  const auto at = [](int cell) { return static_cast<float>(cell); };
  if (!cutter.touches(at(box.low[0]), at(box.low[1]), at(box.low[2]), at(box.high[0]), at(box.high[1]),
                      at(box.high[2])))
    return;
  const auto chunksAlong = [&](int axis) {
    return ((box.high[axis] - 1) >> Chunk::kShift) - (box.low[axis] >> Chunk::kShift) + 1;
  };
  const int axis = std::ranges::max({0, 1, 2}, {}, chunksAlong);
  if (chunksAlong(axis) == 1) {
    if (hasFaces(cells, cells.cornerOf(cells.chunkIndexOf(box.low)))) cutCells(cells, box, cutter, segments);
    return;
  }
  CellBox lower = box, upper = box;
  lower.high[axis] = upper.low[axis] = ((box.low[axis] >> Chunk::kShift) + chunksAlong(axis) / 2) << Chunk::kShift;
  cutChunks(cells, lower, cutter, segments);
  cutChunks(cells, upper, cutter, segments);
}

void cutVoxels(const Cells& cells, const Cutter& cutter, std::vector<Segment>& segments) {
  CellBox box;
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = static_cast<int>(std::clamp<double>(cutter.low(axis), 0, cells.size[axis]));
    box.high[axis] = static_cast<int>(std::clamp<double>(cutter.high(axis) + 1, 0, cells.size[axis]));
    if (box.low[axis] >= box.high[axis]) return;
  }
  cutChunks(cells, box, cutter, segments);
}

}  // namespace

void addCrossSection(const WorldView& view, const SectionPlane& plane, const Rectangle& rectangle,
                     std::vector<Segment>& segments) {
  const World& world = view.world;
  if (!isFinite(plane.at(rectangle.low) + plane.at(rectangle.high)) || length(cross(plane.x, plane.y)) < 0.5) return;
  Cutter(plane.origin - world.origin, plane.x, plane.y, rectangle).forLeaves(world.bvh, nullptr, [&](int leaf) {
    const Instance& instance = world.instances[world.bvh.items[leaf]];
    if (view.staticOnly && instance.moving) return;
    const Transform& pose = instance.pose;
    const Vec3 origin = pose.applyInverse(plane.origin), x = pose.applyInverseBasis(plane.x),
               y = pose.applyInverseBasis(plane.y);
    const VoxelSnapshot* voxels = instance.mesh->voxels.get();
    if (!voxels) {
      cutTriangles(view, instance, {origin, x, y, rectangle}, segments);
    } else if (std::ranges::any_of(instance.piece->parts, [&](const Part& part) { return view.sees(part); })) {
      cutVoxels(voxels->cells(), {voxels->inCells(origin), voxels->inCells(x), voxels->inCells(y), rectangle},
                segments);
    }
  });
}

}  // namespace earshot::rays::EARSHOT_ISA
