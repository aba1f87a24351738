// Merges coplanar triangles into surfaces. Rarely, one plane becomes two surfaces; a bounce then counts for the
// one that it lands on.
#include <numeric>
#include <unordered_map>

#include "geometry/mesh.h"
#include "geometry/sampling.h"

namespace earshot::rays {
namespace {

// A triangle belongs to a surface if its corners are this near the plane. Chosen by hand. More merges sloppier walls,
// but misplaces their reflections by as much.
constexpr double kFlatnessMetres = 2e-3;
// Planes are hashed by their normal's components, in cells of this size, and by their offset. Both were chosen by hand.
// Larger cells mean more planes to compare; smaller ones split a plane in two more often.
constexpr double kNormalCell = 0.01;
constexpr double kOffsetCellMetres = 0.25;
// A mesh keeps this many surfaces whole. Chosen by hand. With fewer, more of them cost a second cache miss to look up.
constexpr size_t kWholeSurfaces = 16384;

uint64_t normalCellOf(const Vec3& normal) {
  const auto cell = [](double value) { return static_cast<uint64_t>(std::llround(value / kNormalCell)); };
  return mixBits(cell(normal.x) + mixBits(cell(normal.y) + mixBits(cell(normal.z))));
}

}  // namespace

// Each corner is where the triangle's plane meets two of its sides.
Box SurfaceList::boxOf(const TrianglePacket& packet, int lane) {
  const auto planeAt = [&](int slot) {
    const auto& rows = packet.planes[slot];
    return Plane{{rows[0][lane], rows[1][lane], rows[2][lane]}, rows[3][lane]};
  };
  const Plane face = planeAt(0);
  Box box;
  for (int side = 0; side < 3; ++side) {
    const Plane a = planeAt(1 + side), b = planeAt(1 + (side + 1) % 3);
    const Vec3 across = cross(a.normal, b.normal);
    const Vec3 sum =
        across * face.offset + cross(b.normal, face.normal) * a.offset + cross(face.normal, a.normal) * b.offset;
    box.grow(sum * (1 / dot(face.normal, across)), 2 * kFlatnessMetres);
  }
  return box;
}

void SurfaceList::assign(const std::vector<Surface>& all, std::span<const int32_t> firstTriangles, const Mesh& mesh) {
  const size_t wholeCount = std::min(all.size(), kWholeSurfaces);
  whole_.assign(all.begin(), all.begin() + static_cast<std::ptrdiff_t>(wholeCount));
  facets_.reserve(all.size() - wholeCount);
  const std::vector<int32_t>& starts = mesh.bvh.leafStarts;
  for (size_t index = wholeCount; index < all.size(); ++index) {
    const int32_t triangle = firstTriangles[index];
    const auto leaf = static_cast<int32_t>(std::ranges::upper_bound(starts, triangle) - starts.begin() - 1);
    const int32_t lane = triangle - starts[leaf];
    const Box &box = all[index].box, found = boxOf(mesh.packets[leaf], lane);
    const double error =
        distance(Vec3::read(box.low), Vec3::read(found.low)) + distance(Vec3::read(box.high), Vec3::read(found.high));
    const bool isExact = error < kFlatnessMetres;
    facets_.push_back(isExact ? leaf * TrianglePacket::kWidth + lane : ~static_cast<int32_t>(boxedFacets_.size()));
    if (!isExact) boxedFacets_.push_back({box, triangle});
  }
  boxedFacets_.shrink_to_fit();
  mesh_ = &mesh;
}

MergedSurfaces mergeSurfaces(std::span<Triangle> triangles, std::span<const Corners> corners) {
  MergedSurfaces merged;
  std::vector<Surface>& surfaces = merged.surfaces;
  std::vector<double> areas;
  areas.reserve(corners.size());
  for (const Corners& points : corners)
    areas.push_back(length(cross(points[1] - points[0], points[2] - points[0])) / 2);
  // The largest triangle knows its plane best.
  std::vector<int32_t> order(corners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int32_t index) { return areas[index]; });

  std::unordered_map<uint64_t, Vec3> cellNormals;
  std::unordered_multimap<uint64_t, int32_t> surfacesByCell(corners.size());
  for (const int32_t index : order) {
    Triangle& triangle = triangles[index];
    const Plane plane = SurfaceList::facingUp(triangle.plane);
    const uint64_t normalCell = normalCellOf(plane.normal);
    const Vec3 sharedNormal = cellNormals.try_emplace(normalCell, plane.normal).first->second;
    const uint64_t cell = normalCell + std::llround(dot(sharedNormal, corners[index][0]) / kOffsetCellMetres);

    const auto findIn = [&](uint64_t key) {
      for (auto [entry, end] = surfacesByCell.equal_range(key); entry != end; ++entry) {
        const Plane& candidate = surfaces[entry->second].plane;
        const auto liesInIt = [&](const Vec3& point) {
          return std::abs(candidate.signedDistanceTo(point)) < kFlatnessMetres;
        };
        if (std::ranges::all_of(corners[index], liesInIt)) return entry->second;
      }
      return -1;
    };
    triangle.surface = findIn(cell);
    if (triangle.surface < 0) triangle.surface = std::max(findIn(cell - 1), findIn(cell + 1));
    if (triangle.surface < 0) {
      triangle.surface = static_cast<int32_t>(surfaces.size());
      surfaces.push_back({plane, {}, 0});
      merged.firstTriangles.push_back(index);
      surfacesByCell.emplace(cell, triangle.surface);
    }
    Surface& surface = surfaces[triangle.surface];
    surface.area += areas[index];
    for (const Vec3& point : corners[index]) surface.box.grow(point, 2 * kFlatnessMetres);
  }
  return merged;
}

}  // namespace earshot::rays
