// The geometry of a voxel snapshot, and the mesh that stands for it.
#include "geometry/voxels/voxel_snapshot.h"

#include "geometry/mesh.h"

namespace earshot::rays {
namespace {

// A narrower flat gives no specular reflection. Chosen by hand. It is about a wavelength at 800 Hz. Less takes the
// steps of slopes for walls.
constexpr double kMinReflectorMetres = 0.45;
// A face one cell wide is taken for a step, unless the cells are this large. Chosen by hand. Less gives reflections off
// coarse slopes; more loses those of single blocks.
constexpr double kWidestStepMetres = 0.99;
// Bounds the time of that test where cells are tiny. Chosen by hand.
constexpr int kMaxReflectorCells = 64;

}  // namespace

VoxelSnapshot::VoxelSnapshot(Cells cells, const Transform& cellBasis)
    : cells_(std::move(cells)), cellBasis_(cellBasis) {
  const double determinant = cellBasis.determinant();
  const auto isUsable = [](const Vec3& side) { return length(side) > 1e-4 && length(side) < 1e4; };
  if (!isUsable(cellBasis.x) || !isUsable(cellBasis.y) || !isUsable(cellBasis.z) ||
      !(std::abs(determinant) > 1e-4 * length(cellBasis.x) * length(cellBasis.y) * length(cellBasis.z)))
    throw std::invalid_argument("its cells have no usable size");
  inverseBasis_ = {cross(cellBasis.y, cellBasis.z) * (1 / determinant),
                   cross(cellBasis.z, cellBasis.x) * (1 / determinant),
                   cross(cellBasis.x, cellBasis.y) * (1 / determinant),
                   {}};
  firstSurfaces_ = {0, cells_.size[0] + 1, cells_.size[0] + cells_.size[1] + 2};
}

Cell VoxelSnapshot::cellAt(const Vec3& point) const {
  const Vec3 place = inCells(point);
  const auto along = [&](int axis) { return static_cast<int>(std::floor(std::clamp(place[axis], -1e6, 1e6))); };
  return isFinite(place) ? Cell{along(0), along(1), along(2)} : Cell{-1, -1, -1};
}

bool VoxelSnapshot::isWideFace(const Cell& solid, int axis, int outwards) const {
  for (const int along : {(axis + 1) % 3, (axis + 2) % 3}) {
    const double metres = length(side(along));
    const int wanted =
        metres > kWidestStepMetres
            ? 1
            : std::clamp(static_cast<int>(std::ceil(kMinReflectorMetres / metres)), 2, kMaxReflectorCells);
    int found = 1;
    for (const int sign : {-1, 1}) {
      for (Cell cell = solid; found < wanted; ++found) {
        cell[along] += sign;
        Cell before = cell;
        before[axis] += outwards;
        if (!cells_.isSolid(cell) || cells_.isSolid(before)) break;
      }
    }
    if (found < wanted) return false;
  }
  return true;
}

Mesh::Mesh(std::shared_ptr<const VoxelSnapshot> snapshot) : voxels(std::move(snapshot)) {
  const Cell& size = voxels->cells().size;
  for (int corner = 0; corner < 8; ++corner) {
    const auto along = [&](int axis) { return static_cast<double>((corner >> axis & 1) * size[axis]); };
    const Vec3 point = voxels->pointAt({along(0), along(1), along(2)});
    bvh.bounds.grow(point, kSealMetres + 1e-6 * largestCoordinate(point));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 normal = normalized(voxels->planeNormal(axis));
    triangles.push_back({.plane = {-normal}, .solidity = Solidity::voxel});
    triangles.push_back({.plane = {normal}, .solidity = Solidity::voxel});
    const double apart = 1 / length(voxels->planeNormal(axis));
    for (int plane = 0; plane <= size[axis]; ++plane)
      surfaces.push_back({{normal, plane * apart}, bvh.bounds, kInfinity});
  }
  partCount = std::ranges::max(voxels->cells().partOfPaletteIndex) + 1;
}

}  // namespace earshot::rays
