#include "propagation/diffraction/voxel_edges.h"

namespace earshot::rays {
namespace {

// The outline is followed this far to either side of an edge. Where it has turned by under 30°, the edge is a step.
constexpr double kOutlineMetres = 1.5;
constexpr int kMostOutlineCells = VoxelGrid::kReachCells - 1;
constexpr double kStraightCosine = -0.866;
constexpr int kEdgesPerCell = 12;

// One of a cell's twelve edges: its axis, and its sides along the next two.
struct Corner {
  explicit Corner(int number)
      : axis(number / 4),
        first((axis + 1) % 3),
        second((axis + 2) % 3),
        firstSense(number & 1 ? 1 : -1),
        secondSense(number & 2 ? 1 : -1) {}
  int axis, first, second, firstSense, secondSense;
};

Cell stepped(Cell cell, int axis, int sense) {
  cell[axis] += sense;
  return cell;
}

// Walks along the border of the solid, in the plane of two axes, and returns where that leads.
Vec3 followOutline(const Volume& volume, Cell solid, int axis, int sense, int outAxis, int outSense) {
  const double cellMetres = std::max(length(volume.side(axis)), length(volume.side(outAxis)));
  const int steps =
      2 * static_cast<int>(std::clamp(std::round(kOutlineMetres / cellMetres / 2), 1.0, kMostOutlineCells / 2.0));
  Vec3 way;
  for (int step = 0; step < steps; ++step) {
    way = way + volume.side(axis) * sense;
    const Cell ahead = stepped(solid, axis, sense), aheadOutside = stepped(ahead, outAxis, outSense);
    if (volume.cells().isSolid(aheadOutside)) {
      solid = aheadOutside;
      std::tie(axis, sense, outAxis, outSense) = std::tuple(outAxis, +outSense, +axis, -sense);
    } else if (volume.cells().isSolid(ahead)) {
      solid = ahead;
    } else {
      std::tie(axis, sense, outAxis, outSense) = std::tuple(outAxis, -outSense, +axis, +sense);
    }
  }
  return way;
}

bool isEdge(const Volume& volume, const Cell& cell, const Corner& corner) {
  const Cells& cells = volume.cells();
  const Cell beside = stepped(cell, corner.first, corner.firstSense);
  if (!cells.isSolid(cell) || cells.isSolid(beside) ||
      cells.isSolid(stepped(cell, corner.second, corner.secondSense)) ||
      cells.isSolid(stepped(beside, corner.second, corner.secondSense)))
    return false;
  const Vec3 one = followOutline(volume, cell, corner.first, -corner.firstSense, corner.second, corner.secondSense);
  const Vec3 other = followOutline(volume, cell, corner.second, -corner.secondSense, corner.first, corner.firstSense);
  const Vec3 firstSide = volume.side(corner.first) * corner.firstSense;
  const Vec3 secondSide = volume.side(corner.second) * corner.secondSense;
  const bool isConvex = dot(cross(one, other), cross(firstSide, secondSide)) >= 0;
  return isConvex && dot(unit(one), unit(other)) > kStraightCosine;
}

// Bit 2 × axis is the face towards lower indices, and the next bit the other.
unsigned openFaces(const Cells& cells, const Cell& cell) {
  unsigned faces = 0;
  for (int face = 0; face < 6; ++face) faces |= !cells.isSolid(stepped(cell, face / 2, face & 1 ? 1 : -1)) << face;
  return faces;
}

bool isDeepInSolid(const Cells& cells, const Cell& corner) {
  const auto isFull = [&](const Cell& cell) {
    return cells.isSolid(cell) && cells.sites[cells.siteOf(cell)].chunk->slots.empty();
  };
  int openAxes = 0;
  for (int axis = 0; axis < 3; ++axis)
    openAxes += !isFull(stepped(corner, axis, -1)) || !isFull(stepped(corner, axis, Chunk::kSide));
  return isFull(corner) && openAxes < 2;
}

std::vector<VoxelEdge> findEdges(const Volume& volume, const Cell& low) {
  const Cells& cells = volume.cells();
  std::vector<VoxelEdge> edges;
  if (isDeepInSolid(cells, low)) return edges;
  // Per cell, a bit for each edge that a run from an earlier cell has taken in.
  std::array<uint16_t, Chunk::kCells> taken{};
  for (int index = 0; index < Chunk::kCells; ++index) {
    const Cell cell{low[0] + (index & Chunk::kMask), low[1] + (index >> Chunk::kShift & Chunk::kMask),
                    low[2] + (index >> 2 * Chunk::kShift)};
    const unsigned faces = cells.isSolid(cell) ? openFaces(cells, cell) : 0;
    for (int number = 0; (faces & (faces - 1)) && number < kEdgesPerCell; ++number) {
      const Corner corner(number);
      int count = 0;
      for (Cell next = cell; next[corner.axis] < low[corner.axis] + Chunk::kSide; ++next[corner.axis], ++count) {
        if ((taken[Chunk::indexOf(next)] >> number & 1) || !isEdge(volume, next, corner)) break;
        taken[Chunk::indexOf(next)] |= 1 << number;
      }
      const int32_t place = cell[0] + cells.size[0] * (cell[1] + cells.size[1] * cell[2]);
      if (count > 0) edges.push_back({place * kEdgesPerCell + number, count});
    }
  }
  return edges;
}

}  // namespace

std::optional<Edge> edgeOf(const Volume& volume, const VoxelEdge& named) {
  const Cells& cells = volume.cells();
  if (named.name < 0) return std::nullopt;
  const int32_t place = named.name / kEdgesPerCell;
  const Cell cell{place % cells.size[0], place / cells.size[0] % cells.size[1], place / cells.size[0] / cells.size[1]};
  if (!cells.isSolid(cell)) return std::nullopt;
  const Corner corner(named.name % kEdgesPerCell);
  const Cell end = stepped(stepped(cell, corner.first, corner.firstSense > 0), corner.second, corner.secondSense > 0);
  const Vec3 from = volume.pointAt(Vec3::read(end.data())), along = volume.side(corner.axis);
  const auto wing = [&](int axis, int sense) { return unit(across(volume.side(axis) * -sense, unit(along))); };
  return Edge{from, from + along * named.cells, wing(corner.first, corner.firstSense),
              wing(corner.second, corner.secondSense), cells.partAt(cell)};
}

bool mayHaveEdges(const Volume& volume, size_t site) {
  const ChunkEdges* known = volume.cells().sites[site].edges.get();
  return known && !known->hasNone.load(std::memory_order_relaxed);
}

std::span<const VoxelEdge> edgesOfChunk(const Volume& volume, size_t site) {
  ChunkEdges* known = volume.cells().sites[site].edges.get();
  if (!known) return {};
  std::call_once(known->found, [&] { known->edges = findEdges(volume, volume.cells().cornerOf(site)); });
  known->hasNone.store(known->edges.empty(), std::memory_order_relaxed);
  return known->edges;
}

}  // namespace earshot::rays
