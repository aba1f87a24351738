// Lists a shape's faces, and a voxel grid's boxes and outer faces.
#include "bindings/propagation/listing_functions.h"

#include <map>

#include "bindings/propagation/arguments.h"
#include "geometry/shape.h"
#include "geometry/voxels/voxel_grid.h"

namespace earshot::rays {
namespace {

namespace BoxRow = layout::VoxelBox;

void listFaces(ScriptCall& call) {
  const auto shape = call.handle<Shape>(0);
  const Transform transform = transformAt(call, 1);
  const int materialIndex = call.integer(2);
  const auto solidity = static_cast<Solidity>(call.integer(3));
  const std::span<float> corners = call.floats(4, 9 * shape->faces.size());
  const bool isMirrored = transform.determinant() < 0;
  size_t count = 0;
  for (const Shape::Face& face : shape->faces) {
    if (face.materialIndex != materialIndex || face.solidity != solidity) continue;
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3 vertex = shape->vertices[face.corners[isMirrored ? corner : 2 - corner]];
      transform.apply(vertex).write(&corners[9 * count + 3 * corner]);
    }
    ++count;
  }
  call.returnNumber(static_cast<double>(count));
}

// Each box grows along x, then z, then y, as far as its cells are alike.
class BoxFinder {
 public:
  explicit BoxFinder(const Cells& cells)
      : cells_(cells), isTaken_(static_cast<size_t>(cells.size[0]) * cells.size[1] * cells.size[2]) {}

  size_t list(std::span<int32_t> boxes) {
    size_t count = 0;
    allOf({{}, cells_.size}, [&](const Cell& cell) {
      const int part = freePartAt(cell);
      if (part == kAirPart) return true;
      const auto [low, high] = take(cell, part);
      if (BoxRow::stride * ++count > boxes.size()) return true;
      int32_t* row = &boxes[BoxRow::stride * (count - 1)];
      std::ranges::copy(low, row + BoxRow::low);
      std::ranges::copy(high, row + BoxRow::high);
      row[BoxRow::part] = part;
      return true;
    });
    return count;
  }

 private:
  template <typename Visit>
  static bool allOf(const CellBox& box, const Visit& visit) {
    for (int z = box.low[2]; z < box.high[2]; ++z) {
      for (int y = box.low[1]; y < box.high[1]; ++y) {
        for (int x = box.low[0]; x < box.high[0]; ++x) {
          if (!visit(Cell{x, y, z})) return false;
        }
      }
    }
    return true;
  }

  size_t indexOf(const Cell& cell) const { return cell[0] + cells_.size[0] * (cell[1] + cells_.size[1] * cell[2]); }
  int freePartAt(const Cell& cell) const {
    return cells_.contains(cell) && !isTaken_[indexOf(cell)] ? cells_.partAt(cell) : kAirPart;
  }

  CellBox take(const Cell& first, int part) {
    CellBox box{first, {first[0] + 1, first[1] + 1, first[2] + 1}};
    for (const int axis : {0, 2, 1}) {
      for (CellBox layer = box;; ++box.high[axis]) {
        layer.low[axis] = layer.high[axis]++;
        if (!allOf(layer, [&](const Cell& cell) { return freePartAt(cell) == part; })) break;
      }
    }
    allOf(box, [&](const Cell& cell) { return static_cast<bool>(isTaken_[indexOf(cell)] = true); });
    return box;
  }

  const Cells& cells_;
  std::vector<bool> isTaken_;
};

// The faces of one layer of cells that lie open to the air, joined along rows. Their corners are in cells.
class OuterFaces {
 public:
  OuterFaces(const Cells& cells, int z) : cells_(cells) {
    for (int axis = 0; axis < 3; ++axis) {
      const int along = axis == 0 ? 1 : 0, acrossAxis = 1 - along;
      for (int row = 0; row < cells.size[acrossAxis]; ++row) {
        Cell first{0, 0, z};
        first[acrossAxis] = row;
        for (const int sign : {-1, 1}) addRow(first, along, axis, sign);
      }
    }
  }

  std::map<int, std::vector<Cell>> cornersByPart;

 private:
  void addRow(Cell cell, int along, int axis, int sign) {
    Cell start = cell;
    for (int last = kAirPart; cell[along] <= cells_.size[along]; ++cell[along]) {
      Cell beside = cell;
      beside[axis] += sign;
      const int open = cells_.partAt(beside) == kAirPart ? cells_.partAt(cell) : kAirPart;
      if (open == last) continue;
      if (last != kAirPart) addFace(cornersByPart[last], {start, cell}, 3 - axis - along, sign > 0 ? axis : -1);
      std::tie(start, last) = std::pair(cell, open);
    }
  }

  static void addFace(std::vector<Cell>& corners, const std::array<Cell, 2>& ends, int acrossAxis, int liftedAlong) {
    for (const int bits : {0, 1, 2, 2, 1, 3}) {
      Cell& corner = corners.emplace_back(ends[bits & 1]);
      corner[acrossAxis] += bits >> 1;
      if (liftedAlong >= 0) ++corner[liftedAlong];
    }
  }

  const Cells& cells_;
};

void listOuterFaces(ScriptCall& call) {
  const auto grid = call.handle<VoxelGrid>(0);
  const OuterFaces faces(grid->cells(), call.integer(1));
  const Transform placed = transformAt(call, 2);
  const std::span<float> floats = call.floats(3);
  const std::span<int32_t> counts = call.ints(4);
  std::ranges::fill(counts, 0);
  size_t size = 0;
  for (const auto& [part, corners] : faces.cornersByPart) {
    if (part >= std::ssize(counts)) break;
    counts[part] = static_cast<int32_t>(3 * corners.size());
    for (const Cell& corner : corners) {
      if (size + 3 <= floats.size()) placed.apply(Vec3::read(corner.data())).write(&floats[size]);
      size += 3;
    }
  }
  call.returnNumber(static_cast<double>(size));
}

constexpr ScriptFunction kFunctions[] = {
    {"listFaces", listFaces},
    {"listOuterFaces", listOuterFaces},
    {"listVoxelBoxes",
     [](ScriptCall& call) {
       call.returnNumber(static_cast<double>(BoxFinder(call.handle<VoxelGrid>(0)->cells()).list(call.ints(1))));
     }},
};

}  // namespace

std::span<const ScriptFunction> listingFunctions() { return kFunctions; }

}  // namespace earshot::rays
