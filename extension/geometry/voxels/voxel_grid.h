// The cells of a voxel grid, in chunks that never change: an edit replaces those that it touches.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <unordered_map>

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
  uint16_t at(const Cell& cell) const { return slots.empty() ? uniformSlot : slots[indexOf(cell)]; }

  // Each distinct value of the grid has a slot. Empty where all cells have `uniformSlot`.
  std::vector<uint16_t> slots;
  uint16_t uniformSlot = 0;
};

// A convex edge of the solid: one corner of a run of cells.
struct VoxelEdge {
  int32_t name = 0;
  int32_t cells = 0;
};

// Found when they are first needed, by whichever thread.
struct ChunkEdges {
  std::once_flag found;
  std::vector<VoxelEdge> edges;
  std::atomic<bool> hasNone = false;
};

struct Site {
  std::shared_ptr<const Chunk> chunk;
  std::shared_ptr<ChunkEdges> edges;
};

// In pages that copies share: counting a reference for each site would be most of a carve's time.
class Sites {
 public:
  Sites() = default;
  Sites(size_t count, const Site& each) : size_(count) {
    const auto page = std::make_shared<Page>();
    page->fill(each);
    pages_.assign((count + kPageSites - 1) / kPageSites, page);
  }

  size_t size() const { return size_; }
  const Site& operator[](size_t index) const { return (*pages_[index / kPageSites])[index % kPageSites]; }
  void set(size_t index, Site site) {
    const auto page = std::make_shared<Page>(*pages_[index / kPageSites]);
    (*page)[index % kPageSites] = std::move(site);
    pages_[index / kPageSites] = page;
  }

 private:
  static constexpr size_t kPageSites = 16;
  using Page = std::array<Site, kPageSites>;

  std::vector<std::shared_ptr<const Page>> pages_;
  size_t size_ = 0;
};

// A copy is cheap, and shares the chunks.
struct Cells {
  static constexpr int kAir = -1;

  bool holds(const Cell& cell) const {
    return cell[0] >= 0 && cell[1] >= 0 && cell[2] >= 0 && cell[0] < size[0] && cell[1] < size[1] && cell[2] < size[2];
  }
  size_t siteOf(const Cell& cell) const {
    return (cell[0] >> Chunk::kShift) +
           chunkCounts[0] * ((cell[1] >> Chunk::kShift) + chunkCounts[1] * (cell[2] >> Chunk::kShift));
  }
  Cell cornerOf(size_t site) const;
  int partAt(const Cell& cell) const { return holds(cell) ? partOfSlot[sites[siteOf(cell)].chunk->at(cell)] : kAir; }
  bool isSolid(const Cell& cell) const { return partAt(cell) != kAir; }

  Cell size{}, chunkCounts{};
  Sites sites;
  std::vector<int16_t> partOfSlot{kAir};
};

// The one kernel object that changes, so only its own thread may use it. The value 0 is air.
class VoxelGrid final : public Shared {
 public:
  static constexpr int kMostCellsAlong = 4096;
  static constexpr int64_t kMostCells = 1 << 27;
  // What a cell is like depends on no cell further off than this.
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
  uint16_t slotOf(int32_t value);
  int16_t partOf(int32_t value) const;
  // `editRow` is given the first cell of a stretch along x, and its slots.
  size_t edit(CellBox box, const std::function<void(const Cell&, std::span<uint16_t>)>& editRow);
  CellBox clipped(CellBox box) const;
  void forgetEdges(const CellBox& box);

  Cells cells_;
  std::vector<int32_t> values_{0};
  std::unordered_map<int32_t, uint16_t> slots_{{0, 0}};
  std::unordered_map<int32_t, int16_t> table_;
  int16_t fallback_ = 0;
  size_t replacedChunks_ = 0;
};

}  // namespace earshot::rays
