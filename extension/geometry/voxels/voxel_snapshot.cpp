#include "geometry/voxels/voxel_snapshot.h"

#include "geometry/mesh.h"

namespace earshot::rays {
namespace {

constexpr double kNarrowestMirrorMetres = 0.45;
// A face one cell wide is taken for a step, unless the cells are this large.
constexpr double kWidestStepMetres = 0.99;
constexpr int kMostCellsInMirror = 64;

}  // namespace

Volume::Volume(Cells cells, const Transform& stretch) : cells_(std::move(cells)), stretch_(stretch) {
  const double determinant = stretch.determinant();
  const auto isUsable = [](const Vec3& side) { return length(side) > 1e-4 && length(side) < 1e4; };
  if (!isUsable(stretch.x) || !isUsable(stretch.y) || !isUsable(stretch.z) ||
      !(std::abs(determinant) > 1e-4 * length(stretch.x) * length(stretch.y) * length(stretch.z)))
    throw std::invalid_argument("its cells have no usable size");
  perCell_ = {cross(stretch.y, stretch.z) * (1 / determinant),
              cross(stretch.z, stretch.x) * (1 / determinant),
              cross(stretch.x, stretch.y) * (1 / determinant),
              {}};
  firstSurfaces_ = {0, cells_.size[0] + 1, cells_.size[0] + cells_.size[1] + 2};
}

Cell Volume::cellAt(const Vec3& point) const {
  const Vec3 place = inCells(point);
  const auto along = [&](int axis) { return static_cast<int>(std::floor(std::clamp(place[axis], -1e6, 1e6))); };
  return isFinite(place) ? Cell{along(0), along(1), along(2)} : Cell{-1, -1, -1};
}

bool Volume::isBroad(const Cell& solid, int axis, int outwards) const {
  for (const int along : {(axis + 1) % 3, (axis + 2) % 3}) {
    const double metres = length(side(along));
    const int wanted =
        metres > kWidestStepMetres
            ? 1
            : std::clamp(static_cast<int>(std::ceil(kNarrowestMirrorMetres / metres)), 2, kMostCellsInMirror);
    int found = 1;
    for (const int sense : {-1, 1}) {
      for (Cell cell = solid; found < wanted; ++found) {
        cell[along] += sense;
        Cell before = cell;
        before[axis] += outwards;
        if (!cells_.isSolid(cell) || cells_.isSolid(before)) break;
      }
    }
    if (found < wanted) return false;
  }
  return true;
}

Mesh::Mesh(std::shared_ptr<const Volume> cells) : volume(std::move(cells)) {
  const Cell& size = volume->cells().size;
  for (int corner = 0; corner < 8; ++corner) {
    const auto along = [&](int axis) { return static_cast<double>((corner >> axis & 1) * size[axis]); };
    const Vec3 point = volume->pointAt({along(0), along(1), along(2)});
    bvh.bounds.grow(point, kSealMetres + 1e-6 * largestCoordinate(point));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 normal = unit(volume->across(axis));
    triangles.push_back({.plane = {-normal}, .fill = Fill::voxel});
    triangles.push_back({.plane = {normal}, .fill = Fill::voxel});
    const double apart = 1 / length(volume->across(axis));
    for (int plane = 0; plane <= size[axis]; ++plane)
      surfaces.push_back({{normal, plane * apart}, bvh.bounds, kInfinity});
  }
  partCount = std::ranges::max(volume->cells().partOfSlot) + 1;
}

}  // namespace earshot::rays
