// The cells of a voxel grid, in chunks that never change: an edit replaces those that it touches.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <unordered_map>

#include "constants.h"
#include "core/script_call.h"
#include "geometry/vec.h"

namespace earshot::rays {

using Cell = std::array<int, 3>;

// From `low` up to, and without, `high`.
struct CellBox {
  Cell low, high;
};

struct Chunk {
  static constexpr int kShift = 4, kSide = 1 << kShift, kMask = kSide - 1, kCells = kSide * kSide * kSide;
  static int indexOf(const Cell& cell) {
    return (cell[0] & kMask) | (cell[1] & kMask) << kShift | (cell[2] & kMask) << 2 * kShift;
  }
  uint16_t at(const Cell& cell) const { return paletteIndices.empty() ? uniformIndex : paletteIndices[indexOf(cell)]; }

  // For each cell, an index into the grid's palette of distinct values. Empty where all cells have `uniformIndex`.
  std::vector<uint16_t> paletteIndices;
  uint16_t uniformIndex = 0;
};

// A convex edge of the solid, which runs along a row of cells.
struct VoxelEdge {
  int32_t id = 0;
  int32_t cells = 0;
};

// Found when they are first needed, by whichever thread.
struct ChunkEdges {
  std::once_flag found;
  std::vector<VoxelEdge> edges;
  std::atomic<bool> hasNone = false;
};

struct ChunkEntry {
  std::shared_ptr<const Chunk> chunk;
  std::shared_ptr<ChunkEdges> edges;
};

// The chunks, in pages that copies share: counting a reference for each chunk would be most of a carve's time.
class ChunkTable {
 public:
  ChunkTable() = default;
  ChunkTable(size_t count, const ChunkEntry& each) : size_(count) {
    const auto page = std::make_shared<Page>();
    page->fill(each);
    pages_.assign((count + kChunksPerPage - 1) / kChunksPerPage, page);
  }

  size_t size() const { return size_; }
  const ChunkEntry& operator[](size_t index) const { return (*pages_[index / kChunksPerPage])[index % kChunksPerPage]; }
  void set(size_t index, ChunkEntry entry) {
    const auto page = std::make_shared<Page>(*pages_[index / kChunksPerPage]);
    (*page)[index % kChunksPerPage] = std::move(entry);
    pages_[index / kChunksPerPage] = page;
  }

 private:
  // Chosen by hand. Larger pages make a snapshot cheaper and an edit dearer.
  static constexpr size_t kChunksPerPage = 16;
  using Page = std::array<ChunkEntry, kChunksPerPage>;

  std::vector<std::shared_ptr<const Page>> pages_;
  size_t size_ = 0;
};

// A copy is cheap, and shares the chunks.
struct Cells {
  bool contains(const Cell& cell) const {
    return cell[0] >= 0 && cell[1] >= 0 && cell[2] >= 0 && cell[0] < size[0] && cell[1] < size[1] && cell[2] < size[2];
  }
  size_t chunkIndexOf(const Cell& cell) const {
    return (cell[0] >> Chunk::kShift) +
           chunkCounts[0] * ((cell[1] >> Chunk::kShift) + chunkCounts[1] * (cell[2] >> Chunk::kShift));
  }
  Cell cornerOf(size_t chunkIndex) const;
  int partAt(const Cell& cell) const {
    return contains(cell) ? partOfPaletteIndex[chunks[chunkIndexOf(cell)].chunk->at(cell)] : kAirPart;
  }
  bool isSolid(const Cell& cell) const { return partAt(cell) != kAirPart; }

  Cell size{}, chunkCounts{};
  ChunkTable chunks;
  std::vector<int16_t> partOfPaletteIndex{kAirPart};
};

// The one kernel object that changes, so only its own thread may use it. The value 0 is air.
class VoxelGrid final : public Shared {
 public:
  // Whether a cell has a diffracting edge depends on no cell further off than this. Chosen by hand. More tells slopes
  // from corners better, and an edit then discards more cached edges.
  static constexpr int kReachCells = 9;

  explicit VoxelGrid(const Cell& size);

  // Pairs of a value and its part. Any other value has `fallback`.
  void setTable(std::span<const int32_t> pairs, int fallback);
  int32_t valueAt(const Cell& cell) const;

  // Each returns how many cells it has changed, and leaves out what lies beyond the grid.
  size_t fill(const CellBox& box, int32_t value);
  // The cells of the box whose centres `intoBall` takes to within 1 of the origin.
  size_t fillBall(const CellBox& box, const Transform& intoBall, int32_t value);
  // x runs fastest, then y. It changes nothing where it throws.
  template <typename Value>
  size_t write(const CellBox& box, std::span<const Value> values);

  const Cells& cells() const { return cells_; }
  size_t replacedChunks() const { return replacedChunks_; }

 private:
  uint16_t paletteIndexOf(int32_t value);
  int16_t partOf(int32_t value) const;
  // `editRow` is given the first cell of a run along x, and the run's palette indices.
  size_t edit(CellBox box, const std::function<void(const Cell&, std::span<uint16_t>)>& editRow);
  CellBox clipped(CellBox box) const;
  void forgetEdges(const CellBox& box);

  Cells cells_;
  std::vector<int32_t> palette_{0};
  std::unordered_map<int32_t, uint16_t> paletteIndexOfValue_{{0, 0}};
  std::unordered_map<int32_t, int16_t> table_;
  int16_t fallback_ = 0;
  size_t replacedChunks_ = 0;
};

}  // namespace earshot::rays
