// Decodes a surface's triangles, and measures the distance to them.
#include "geometry/visuals/visual_mesh.h"

#include <cstring>

#include "geometry/visuals/box_grid.h"

namespace earshot::rays {
namespace {

// Chosen by hand. Larger leaves build sooner and take less memory; smaller ones answer sooner.
constexpr int kLeafSize = 8;
// A mesh that is scaled flat is given this scale instead, so that its transform has an inverse.
constexpr double kFlatScale = 1e-4;

template <typename Value>
Value valueAt(std::span<const uint8_t> bytes, size_t index) {
  Value value;
  std::memcpy(&value, &bytes[index * sizeof value], sizeof value);
  return value;
}

std::vector<std::array<float, 3>> verticesOf(const StoredSurface& stored) {
  using Compressed = std::array<uint16_t, 4>;
  using Plain = std::array<float, 3>;
  if (stored.vertexCount > stored.vertices.size() / (stored.isCompressed ? sizeof(Compressed) : sizeof(Plain)))
    throw std::invalid_argument("a surface has less data than its vertices need");
  std::vector<Plain> vertices(stored.vertexCount);
  const Box& bounds = stored.bounds;
  for (size_t index = 0; index < vertices.size(); ++index) {
    if (!stored.isCompressed) {
      vertices[index] = valueAt<Plain>(stored.vertices, index);
      continue;
    }
    const auto shares = valueAt<Compressed>(stored.vertices, index);
    for (int axis = 0; axis < 3; ++axis)
      vertices[index][axis] = std::lerp(bounds.low[axis], bounds.high[axis], shares[axis] / 65535.f);
  }
  return vertices;
}

Transform transformOf(const std::array<float, 12>& rows) {
  const auto column = [&](int index) { return Vec3{rows[index], rows[4 + index], rows[8 + index]}; };
  return {column(0), column(1), column(2), column(3)};
}

double distanceToSegment(const Vec3& point, const Vec3& from, const Vec3& to) {
  const Vec3 way = to - from;
  const double share = dot(point - from, way) / std::max(dot(way, way), 1e-300);
  return distance(point, from + way * std::clamp(share, 0.0, 1.0));
}

double distanceToTriangle(const Vec3& point, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = cross(b - a, c - a);
  const auto isInside = [&](const Vec3& from, const Vec3& to) {
    return dot(cross(to - from, point - from), normal) > 0;
  };
  if (isInside(a, b) && isInside(b, c) && isInside(c, a)) return std::abs(dot(point - a, normalized(normal)));
  return std::min({distanceToSegment(point, a, b), distanceToSegment(point, b, c), distanceToSegment(point, c, a)});
}

// Calls `test` with the items of the leaves that overlap the box, until it returns true.
template <typename Test>
bool anyItem(const Bvh& bvh, const Box& box, const Test& test, int index = 0) {
  if (bvh.nodes.empty()) return false;
  const BvhNode& node = bvh.nodes[index];
  for (int slot = 0; slot < BvhNode::kWidth; ++slot) {
    bool touches = true;
    for (int axis = 0; axis < 3; ++axis)
      touches &= box.high[axis] >= node.bounds[axis][slot] && box.low[axis] <= node.bounds[axis + 3][slot];
    if (!touches) continue;
    const int child = node.children[slot];
    if (child < 0 ? std::ranges::any_of(bvh.leaf(~child), test) : anyItem(bvh, box, test, child)) return true;
  }
  return false;
}

bool isNearCopy(const VisualMesh& mesh, const Placement& placement, const Vec3& point, double metres) {
  const Box around = placement.around(point, metres);
  if (!isFinite(around) || !overlap(around, mesh.bounds)) return false;
  if (mesh.form == VisualMesh::Form::hollowBox)
    return !mesh.bounds.contains(Vec3::read(around.low)) || !mesh.bounds.contains(Vec3::read(around.high));
  if (mesh.form != VisualMesh::Form::surfaces) return true;
  return std::ranges::any_of(mesh.surfaces, [&](const auto& surface) {
    return anyItem(surface->bvh, around, [&](int32_t triangle) {
      const auto corner = [&](int index) {
        return placement.transform.apply(Vec3::read(surface->vertices[surface->triangles[triangle][index]].data()));
      };
      return distanceToTriangle(point, corner(0), corner(1), corner(2)) <= metres;
    });
  });
}

}  // namespace

VisualSurface::VisualSurface(const StoredSurface& stored) : vertices(verticesOf(stored)) {
  const bool isIndexed = stored.indexCount > 0, isWide = stored.indices.size() / 4 >= stored.indexCount;
  if (stored.indices.size() / 2 < stored.indexCount)
    throw std::invalid_argument("a surface has less data than its indices need");
  const auto vertexAt = [&](size_t index) -> uint32_t {
    if (!isIndexed) return static_cast<uint32_t>(index);
    return isWide ? valueAt<uint32_t>(stored.indices, index) : valueAt<uint16_t>(stored.indices, index);
  };
  std::vector<Box> boxes;
  const size_t count = isIndexed ? stored.indexCount : stored.vertexCount;
  for (size_t first = 0; first + 2 < count; first += stored.isStrip ? 1 : 3) {
    const std::array corners{vertexAt(first), vertexAt(first + 1), vertexAt(first + 2)};
    const auto isSound = [&](uint32_t at) { return at < vertices.size() && isFinite(Vec3::read(vertices[at].data())); };
    if (!std::ranges::all_of(corners, isSound)) continue;
    Box& box = boxes.emplace_back();
    for (const uint32_t corner : corners) box.grow(Vec3::read(vertices[corner].data()), 0);
    triangles.push_back(corners);
  }
  bvh = Bvh(boxes, kLeafSize);
}

VisualCopies::VisualCopies(std::span<const float> rows, size_t stride, const Box& bounds) {
  std::array<float, 12> matrix;
  if (stride < matrix.size()) throw std::invalid_argument("a row is too short to hold a matrix");
  std::vector<Box> boxes;
  for (size_t first = 0; first + stride <= rows.size(); first += stride) {
    std::ranges::copy(rows.subspan(first, matrix.size()), matrix.begin());
    const Transform transform = transformOf(matrix);
    const Box box = boxAround(bounds, transform, 0);
    // Instances that have not been set are all zero.
    if (!isFinite(box) || length(transform.x) + length(transform.y) == 0) continue;
    boxes.push_back(box);
    matrices.push_back(matrix);
  }
  bvh = Bvh(boxes, kLeafSize);
}

Placement::Placement(const Transform& given) : transform(given) {
  Vec3 &x = transform.x, &y = transform.y, &z = transform.z;
  if (dot(x, x) == 0) x = normalized(cross(y, z)) * kFlatScale;
  if (dot(y, y) == 0) y = normalized(cross(z, x)) * kFlatScale;
  if (dot(z, z) == 0) z = normalized(cross(x, y)) * kFlatScale;
  const double scale = 1 / transform.determinant();
  inverse[0] = cross(y, z) * scale;
  inverse[1] = cross(z, x) * scale;
  inverse[2] = cross(x, y) * scale;
}

Box Placement::around(const Vec3& point, double metres) const {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    const double centre = dot(inverse[axis], point - transform.origin), reach = metres * length(inverse[axis]);
    box.low[axis] = static_cast<float>(centre - reach);
    box.high[axis] = static_cast<float>(centre + reach);
  }
  return box;
}

Box boxAround(const Box& box, const Transform& transform, double margin) {
  Box result;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 point = transform.apply(box.corner(corner));
    if (!isFinite(point)) return {};
    result.grow(point, margin);
  }
  return result;
}

bool isNear(const VisualMesh& mesh, const VisualCopies* copies, const Placement& placement, const Vec3& point,
            double metres) {
  if (!copies) return isNearCopy(mesh, placement, point, metres);
  const Box around = placement.around(point, metres);
  return isFinite(around) && anyItem(copies->bvh, around, [&](int32_t copy) {
           const Transform &outer = placement.transform, inner = transformOf(copies->matrices[copy]);
           const Placement placed({outer.applyBasis(inner.x), outer.applyBasis(inner.y), outer.applyBasis(inner.z),
                                   outer.apply(inner.origin)});
           return isNearCopy(mesh, placed, point, metres);
         });
}

}  // namespace earshot::rays
