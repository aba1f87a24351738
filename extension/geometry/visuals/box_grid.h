// Finds overlapping boxes among many that come and go. Each is kept in one cell of a grid as coarse as it is large.
#pragma once

#include <array>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "geometry/bvh.h"

namespace earshot::rays {

inline bool overlap(const Box& a, const Box& b) {
  for (int axis = 0; axis < 3; ++axis)
    if (!(a.low[axis] <= b.high[axis] && b.low[axis] <= a.high[axis])) return false;
  return true;
}

// False for an empty box too.
inline bool isFinite(const Box& box) { return isFinite(Vec3::read(box.high) - Vec3::read(box.low)); }

// An item has a `box`. It must stay where it is, and keep that box, until it is erased.
template <typename Item>
class BoxGrid {
 public:
  void insert(Item& item) {
    if (!isFinite(item.box)) return;
    const int level = levelOf(item.box);
    levels_[level][cellOf(Vec3::read(item.box.low), level)].insert(&item);
  }

  void erase(Item& item) {
    if (!isFinite(item.box)) return;
    const int level = levelOf(item.box);
    Cells& cells = levels_[level];
    const Cell cell = cellOf(Vec3::read(item.box.low), level);
    cells[cell].erase(&item);
    if (cells[cell].empty()) cells.erase(cell);
    if (cells.empty()) levels_.erase(level);
  }

  // Calls `test` with the items that overlap the box, small ones first, until it returns true.
  template <typename Test>
  bool any(const Box& box, const Test& test) const {
    if (!isFinite(box)) return false;
    const auto anyOf = [&](const Items& items) {
      return std::ranges::any_of(items, [&](Item* item) { return overlap(item->box, box) && test(*item); });
    };
    for (const auto& [level, cells] : levels_) {
      // An item reaches from its own cell into the next.
      const Cell low = cellOf(Vec3::read(box.low) - Vec3{1, 1, 1} * std::ldexp(1, level), level);
      const Cell high = cellOf(Vec3::read(box.high), level);
      double count = 1;
      for (int axis = 0; axis < 3; ++axis) count *= static_cast<double>(high[axis] - low[axis] + 1);
      if (count >= static_cast<double>(cells.size())) {
        if (std::ranges::any_of(cells, [&](const auto& cell) { return anyOf(cell.second); })) return true;
        continue;
      }
      for (int64_t x = low[0]; x <= high[0]; ++x)
        for (int64_t y = low[1]; y <= high[1]; ++y)
          for (int64_t z = low[2]; z <= high[2]; ++z)
            if (const auto cell = cells.find({x, y, z}); cell != cells.end() && anyOf(cell->second)) return true;
    }
    return false;
  }

 private:
  using Cell = std::array<int64_t, 3>;
  struct Hash {
    size_t operator()(const Cell& cell) const noexcept {
      return static_cast<size_t>(cell[0]) * 73856093 + static_cast<size_t>(cell[1]) * 19349663 +
             static_cast<size_t>(cell[2]) * 83492791;
    }
  };
  using Items = std::unordered_set<Item*>;
  using Cells = std::unordered_map<Cell, Items, Hash>;

  // Chosen by hand. Smaller cells are more to look up; larger ones hold more items that do not overlap.
  static constexpr double kSmallestCellMetres = 2;
  // Keeps a cell's number within an integer, however far out a box is.
  static constexpr double kFarthestCell = 1e15;

  // A cell is 2 to the power of this wide.
  static int levelOf(const Box& box) {
    const double metres = largestCoordinate(Vec3::read(box.high) - Vec3::read(box.low));
    return static_cast<int>(std::ceil(std::log2(std::max(metres, kSmallestCellMetres))));
  }

  static Cell cellOf(const Vec3& point, int level) {
    const auto along = [&](double metres) {
      return static_cast<int64_t>(std::clamp(std::floor(std::ldexp(metres, -level)), -kFarthestCell, kFarthestCell));
    };
    return {along(point.x), along(point.y), along(point.z)};
  }

  std::map<int, Cells> levels_;
};

}  // namespace earshot::rays
