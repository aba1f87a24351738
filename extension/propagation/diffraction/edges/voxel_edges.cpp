// Finds a chunk's diffracting edges by following the outline of the solid.
#include "propagation/diffraction/edges/voxel_edges.h"

namespace earshot::rays {
namespace {

// The outline is followed this far to either side of an edge. Chosen by hand. More tells gentler slopes from corners,
// but overlooks small corners.
constexpr double kOutlineMetres = 1.5;
constexpr int kMaxOutlineCells = VoxelGrid::kReachCells - 1;
// Where the outline has turned by under 30°, the edge is a step of a slope. Chosen by hand. A smaller angle gives the
// search more edges to try.
constexpr double kStraightCosine = -0.866;
constexpr int kEdgesPerCell = 12;

// One of a cell's twelve edges: its axis, and its sides along the next two.
struct CellEdge {
  explicit CellEdge(int number)
      : axis(number / 4),
        first((axis + 1) % 3),
        second((axis + 2) % 3),
        firstSign(number & 1 ? 1 : -1),
        secondSign(number & 2 ? 1 : -1) {}
  int axis, first, second, firstSign, secondSign;
};

Cell stepped(Cell cell, int axis, int sign) {
  cell[axis] += sign;
  return cell;
}

// Walks along the border of the solid, in the plane of two axes, and returns where that leads.
Vec3 followOutline(const VoxelSnapshot& voxels, Cell solid, int axis, int sign, int outAxis, int outSign) {
  const double cellMetres = std::max(length(voxels.side(axis)), length(voxels.side(outAxis)));
  const int steps =
      2 * static_cast<int>(std::clamp(std::round(kOutlineMetres / cellMetres / 2), 1.0, kMaxOutlineCells / 2.0));
  Vec3 offset;
  for (int step = 0; step < steps; ++step) {
    offset = offset + voxels.side(axis) * sign;
    const Cell ahead = stepped(solid, axis, sign), aheadOutside = stepped(ahead, outAxis, outSign);
    if (voxels.cells().isSolid(aheadOutside)) {
      solid = aheadOutside;
      std::tie(axis, sign, outAxis, outSign) = std::tuple(outAxis, +outSign, +axis, -sign);
    } else if (voxels.cells().isSolid(ahead)) {
      solid = ahead;
    } else {
      std::tie(axis, sign, outAxis, outSign) = std::tuple(outAxis, -outSign, +axis, +sign);
    }
  }
  return offset;
}

bool isEdge(const VoxelSnapshot& voxels, const Cell& cell, const CellEdge& cellEdge) {
  const Cells& cells = voxels.cells();
  const Cell beside = stepped(cell, cellEdge.first, cellEdge.firstSign);
  if (!cells.isSolid(cell) || cells.isSolid(beside) ||
      cells.isSolid(stepped(cell, cellEdge.second, cellEdge.secondSign)) ||
      cells.isSolid(stepped(beside, cellEdge.second, cellEdge.secondSign)))
    return false;
  const Vec3 one =
      followOutline(voxels, cell, cellEdge.first, -cellEdge.firstSign, cellEdge.second, cellEdge.secondSign);
  const Vec3 other =
      followOutline(voxels, cell, cellEdge.second, -cellEdge.secondSign, cellEdge.first, cellEdge.firstSign);
  const Vec3 firstSide = voxels.side(cellEdge.first) * cellEdge.firstSign;
  const Vec3 secondSide = voxels.side(cellEdge.second) * cellEdge.secondSign;
  const bool isConvex = dot(cross(one, other), cross(firstSide, secondSide)) >= 0;
  return isConvex && dot(normalized(one), normalized(other)) > kStraightCosine;
}

// Bit 2 × axis is the face towards lower indices, and the next bit the other.
unsigned openFaces(const Cells& cells, const Cell& cell) {
  unsigned faces = 0;
  for (int face = 0; face < 6; ++face) faces |= !cells.isSolid(stepped(cell, face / 2, face & 1 ? 1 : -1)) << face;
  return faces;
}

bool isDeepInSolid(const Cells& cells, const Cell& low) {
  const auto isFull = [&](const Cell& cell) {
    return cells.isSolid(cell) && cells.chunks[cells.chunkIndexOf(cell)].chunk->paletteIndices.empty();
  };
  int openAxes = 0;
  for (int axis = 0; axis < 3; ++axis)
    openAxes += !isFull(stepped(low, axis, -1)) || !isFull(stepped(low, axis, Chunk::kSide));
  return isFull(low) && openAxes < 2;
}

std::vector<VoxelEdge> findEdges(const VoxelSnapshot& voxels, const Cell& low) {
  const Cells& cells = voxels.cells();
  std::vector<VoxelEdge> edges;
  if (isDeepInSolid(cells, low)) return edges;
  // Per cell, a bit for each edge that a run from an earlier cell has taken in.
  std::array<uint16_t, Chunk::kCells> taken{};
  for (int index = 0; index < Chunk::kCells; ++index) {
    const Cell cell{low[0] + (index & Chunk::kMask), low[1] + (index >> Chunk::kShift & Chunk::kMask),
                    low[2] + (index >> 2 * Chunk::kShift)};
    const unsigned faces = cells.isSolid(cell) ? openFaces(cells, cell) : 0;
    for (int number = 0; (faces & (faces - 1)) && number < kEdgesPerCell; ++number) {
      const CellEdge cellEdge(number);
      int count = 0;
      for (Cell next = cell; next[cellEdge.axis] < low[cellEdge.axis] + Chunk::kSide; ++next[cellEdge.axis], ++count) {
        if ((taken[Chunk::indexOf(next)] >> number & 1) || !isEdge(voxels, next, cellEdge)) break;
        taken[Chunk::indexOf(next)] |= 1 << number;
      }
      const int32_t place = cell[0] + cells.size[0] * (cell[1] + cells.size[1] * cell[2]);
      if (count > 0) edges.push_back({place * kEdgesPerCell + number, count});
    }
  }
  return edges;
}

}  // namespace

std::optional<Edge> edgeOf(const VoxelSnapshot& voxels, const VoxelEdge& voxelEdge) {
  const Cells& cells = voxels.cells();
  if (voxelEdge.id < 0) return std::nullopt;
  const int32_t place = voxelEdge.id / kEdgesPerCell;
  const Cell cell{place % cells.size[0], place / cells.size[0] % cells.size[1], place / cells.size[0] / cells.size[1]};
  if (!cells.isSolid(cell)) return std::nullopt;
  const CellEdge cellEdge(voxelEdge.id % kEdgesPerCell);
  const Cell end =
      stepped(stepped(cell, cellEdge.first, cellEdge.firstSign > 0), cellEdge.second, cellEdge.secondSign > 0);
  const Vec3 from = voxels.pointAt(Vec3::read(end.data())), along = voxels.side(cellEdge.axis);
  const auto wing = [&](int axis, int sign) {
    return normalized(perpendicularPart(voxels.side(axis) * -sign, normalized(along)));
  };
  return Edge{from, from + along * voxelEdge.cells, wing(cellEdge.first, cellEdge.firstSign),
              wing(cellEdge.second, cellEdge.secondSign), cells.partAt(cell)};
}

bool mayHaveEdges(const VoxelSnapshot& voxels, size_t chunkIndex) {
  const ChunkEdges* known = voxels.cells().chunks[chunkIndex].edges.get();
  return known && !known->hasNone.load(std::memory_order_relaxed);
}

std::span<const VoxelEdge> edgesOfChunk(const VoxelSnapshot& voxels, size_t chunkIndex) {
  ChunkEdges* known = voxels.cells().chunks[chunkIndex].edges.get();
  if (!known) return {};
  std::call_once(known->found, [&] { known->edges = findEdges(voxels, voxels.cells().cornerOf(chunkIndex)); });
  known->hasNone.store(known->edges.empty(), std::memory_order_relaxed);
  return known->edges;
}

}  // namespace earshot::rays
