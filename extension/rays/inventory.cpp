#include "rays/inventory.h"

#include "rays/shape.h"
#include "rays/voxel_grid.h"

namespace earshot::rays {
namespace {

constexpr size_t kIntsPerBox = 7;

void listFaces(ScriptCall& call) {
  const auto shape = call.handle<Shape>(0);
  const Transform transform = Transform::read(call.doubles(1, layout::Transform::stride).data());
  const int paint = call.integer(2);
  const auto fill = static_cast<Fill>(call.integer(3));
  const std::span<float> corners = call.floats(4, 9 * shape->faces.size());
  const bool isMirrored = dot(transform.x, cross(transform.y, transform.z)) < 0;
  size_t count = 0;
  for (const Shape::Face& face : shape->faces) {
    if (face.paint != paint || face.fill != fill) continue;
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3& vertex = shape->vertices[face.corners[isMirrored ? corner : 2 - corner]];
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
      if (part == Cells::kAir) return true;
      const auto [low, high] = take(cell, part);
      if (kIntsPerBox * ++count <= boxes.size())
        std::ranges::copy(std::array{low[0], low[1], low[2], high[0], high[1], high[2], part},
                          &boxes[kIntsPerBox * (count - 1)]);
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
    return cells_.holds(cell) && !isTaken_[indexOf(cell)] ? cells_.partAt(cell) : Cells::kAir;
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

constexpr ScriptFunction kKernels[] = {
    {"listFaces", listFaces},
    {"listVoxelBoxes",
     [](ScriptCall& call) {
       call.returnNumber(static_cast<double>(BoxFinder(call.handle<VoxelGrid>(0)->cells()).list(call.ints(1))));
     }},
};

}  // namespace

std::span<const ScriptFunction> inventoryKernels() { return kKernels; }

}  // namespace earshot::rays
