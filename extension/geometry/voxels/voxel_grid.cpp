// Edits to a voxel grid.
#include "geometry/voxels/voxel_grid.h"

#include <limits>

namespace earshot::rays {
namespace {

// Calls `visit` with the low corner of each chunk that the box reaches into.
template <typename Visit>
void forEachChunk(const CellBox& box, const Visit& visit) {
  if (box.low[0] >= box.high[0] || box.low[1] >= box.high[1] || box.low[2] >= box.high[2]) return;
  for (int z = box.low[2] & ~Chunk::kMask; z < box.high[2]; z += Chunk::kSide) {
    for (int y = box.low[1] & ~Chunk::kMask; y < box.high[1]; y += Chunk::kSide) {
      for (int x = box.low[0] & ~Chunk::kMask; x < box.high[0]; x += Chunk::kSide) visit(Cell{x, y, z});
    }
  }
}

using PaletteIndices = std::array<uint16_t, Chunk::kCells>;

std::shared_ptr<const Chunk> chunkOf(const PaletteIndices& paletteIndices) {
  const bool isUniform = std::equal(paletteIndices.begin() + 1, paletteIndices.end(), paletteIndices.begin());
  return std::make_shared<Chunk>(isUniform ? Chunk{{}, paletteIndices[0]}
                                           : Chunk{{paletteIndices.begin(), paletteIndices.end()}, 0});
}

}  // namespace

Cell Cells::cornerOf(size_t chunkIndex) const {
  const int index = static_cast<int>(chunkIndex);
  return {index % chunkCounts[0] * Chunk::kSide, index / chunkCounts[0] % chunkCounts[1] * Chunk::kSide,
          index / chunkCounts[0] / chunkCounts[1] * Chunk::kSide};
}

VoxelGrid::VoxelGrid(const Cell& size) {
  if (std::ranges::min(size) < 1 || std::ranges::max(size) > kMaxCellsAlong ||
      int64_t{size[0]} * size[1] * size[2] > kMaxGridCells)
    throw std::invalid_argument("a grid cannot have that size");
  cells_.size = size;
  for (int axis = 0; axis < 3; ++axis) cells_.chunkCounts[axis] = (size[axis] + Chunk::kMask) >> Chunk::kShift;
  const Cell& counts = cells_.chunkCounts;
  cells_.chunks = ChunkTable(counts[0] * counts[1] * counts[2], {std::make_shared<Chunk>(), nullptr});
}

int16_t VoxelGrid::partOf(int32_t value) const {
  const auto entry = table_.find(value);
  return value == 0 ? kAirPart : entry == table_.end() ? fallback_ : entry->second;
}

void VoxelGrid::setTable(std::span<const int32_t> pairs, int fallback) {
  table_.clear();
  for (size_t at = 0; at + 1 < pairs.size(); at += 2) table_.try_emplace(pairs[at], pairs[at + 1]);
  fallback_ = static_cast<int16_t>(fallback);
  bool isReshaped = false;
  for (size_t paletteIndex = 0; paletteIndex < palette_.size(); ++paletteIndex) {
    const int16_t part = partOf(palette_[paletteIndex]);
    isReshaped |= (std::exchange(cells_.partOfPaletteIndex[paletteIndex], part) == kAirPart) != (part == kAirPart);
  }
  if (isReshaped) forgetEdges({{}, cells_.size});
}

int32_t VoxelGrid::valueAt(const Cell& cell) const {
  return cells_.contains(cell) ? palette_[cells_.chunks[cells_.chunkIndexOf(cell)].chunk->at(cell)] : 0;
}

uint16_t VoxelGrid::paletteIndexOf(int32_t value) {
  if (const auto known = paletteIndexOfValue_.find(value); known != paletteIndexOfValue_.end()) return known->second;
  if (palette_.size() > std::numeric_limits<uint16_t>::max())
    throw std::length_error("a grid holds at most 65535 different values");
  palette_.push_back(value);
  cells_.partOfPaletteIndex.push_back(partOf(value));
  return paletteIndexOfValue_[value] = static_cast<uint16_t>(palette_.size() - 1);
}

CellBox VoxelGrid::clipped(CellBox box) const {
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = std::max(box.low[axis], 0);
    box.high[axis] = std::min(box.high[axis], cells_.size[axis]);
  }
  return box;
}

void VoxelGrid::forgetEdges(const CellBox& box) {
  CellBox around = box;
  for (int& low : around.low) low -= kReachCells;
  for (int& high : around.high) high += kReachCells;
  forEachChunk(clipped(around), [&](const Cell& corner) {
    const size_t chunkIndex = cells_.chunkIndexOf(corner);
    const std::shared_ptr<const Chunk>& chunk = cells_.chunks[chunkIndex].chunk;
    const bool isEmpty = chunk->paletteIndices.empty() && chunk->uniformIndex == 0;
    cells_.chunks.set(chunkIndex, {chunk, isEmpty ? nullptr : std::make_shared<ChunkEdges>()});
  });
}

size_t VoxelGrid::edit(CellBox box, const std::function<void(const Cell&, std::span<uint16_t>)>& editRow) {
  box = clipped(box);
  size_t changed = 0;
  forEachChunk(box, [&](const Cell& corner) {
    const size_t chunkIndex = cells_.chunkIndexOf(corner);
    const Chunk* chunk = cells_.chunks[chunkIndex].chunk.get();
    PaletteIndices before;
    if (chunk->paletteIndices.empty()) before.fill(chunk->uniformIndex);
    std::ranges::copy(chunk->paletteIndices, before.begin());
    PaletteIndices after = before;
    const auto from = [&](int axis) { return std::max(corner[axis], box.low[axis]); };
    const auto until = [&](int axis) { return std::min(corner[axis] + Chunk::kSide, box.high[axis]); };
    for (int z = from(2); z < until(2); ++z) {
      for (int y = from(1); y < until(1); ++y) {
        const Cell first{from(0), y, z};
        editRow(first, std::span(after).subspan(Chunk::indexOf(first), until(0) - from(0)));
      }
    }
    unsigned count = 0;
    for (int index = 0; index < Chunk::kCells; ++index) count += before[index] != after[index];
    if (count == 0) return;
    cells_.chunks.set(chunkIndex, {chunkOf(after), cells_.chunks[chunkIndex].edges});
    changed += count;
    ++replacedChunks_;
  });
  if (changed > 0) forgetEdges(box);
  return changed;
}

size_t VoxelGrid::fill(const CellBox& box, int32_t value) {
  return edit(box, [paletteIndex = paletteIndexOf(value)](const Cell&, std::span<uint16_t> row) {
    std::ranges::fill(row, paletteIndex);
  });
}

size_t VoxelGrid::fillBall(const CellBox& box, const Transform& intoBall, int32_t value) {
  return edit(box, [&, paletteIndex = paletteIndexOf(value)](const Cell& first, std::span<uint16_t> row) {
    const Vec3 start = intoBall.apply(Vec3{first[0] + 0.5, first[1] + 0.5, first[2] + 0.5});
    for (size_t index = 0; index < row.size(); ++index) {
      const Vec3 centre = start + intoBall.x * static_cast<double>(index);
      if (dot(centre, centre) <= 1) row[index] = paletteIndex;
    }
  });
}

template <typename Value>
size_t VoxelGrid::write(const CellBox& box, std::span<const Value> values) {
  const auto along = [&](int axis) { return static_cast<size_t>(std::max(0, box.high[axis] - box.low[axis])); };
  if (values.size() != along(0) * along(1) * along(2)) throw std::invalid_argument("the values do not fill the box");
  // Most cells are like the one before.
  Value last = 0;
  uint16_t lastIndex = 0;
  const auto paletteIndexOfNext = [&](Value value) {
    if (value != last) lastIndex = paletteIndexOf(last = value);
    return lastIndex;
  };
  const size_t known = palette_.size();
  try {
    for (const Value value : values) paletteIndexOfNext(value);
  } catch (const std::length_error&) {
    for (size_t paletteIndex = known; paletteIndex < palette_.size(); ++paletteIndex)
      paletteIndexOfValue_.erase(palette_[paletteIndex]);
    palette_.resize(known);
    cells_.partOfPaletteIndex.resize(known);
    throw;
  }
  return edit(box, [&](const Cell& first, std::span<uint16_t> row) {
    const auto offset = [&](int axis) { return static_cast<size_t>(first[axis] - box.low[axis]); };
    const Value* given = &values[offset(0) + along(0) * (offset(1) + along(1) * offset(2))];
    for (uint16_t& paletteIndex : row) paletteIndex = paletteIndexOfNext(*given++);
  });
}

template size_t VoxelGrid::write(const CellBox&, std::span<const uint8_t>);
template size_t VoxelGrid::write(const CellBox&, std::span<const int32_t>);

}  // namespace earshot::rays
