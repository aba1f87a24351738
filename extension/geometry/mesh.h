// Shapes placed together under one BVH, or a voxel grid. It never changes once built.
#pragma once

#include "geometry/bvh.h"
#include "geometry/shape.h"
#include "geometry/voxels/voxel_snapshot.h"

namespace earshot::rays {

struct Triangle {
  // Faces out of its solid.
  Plane plane;
  int32_t part = 0;
  int32_t surface = 0;
  Solidity solidity = Solidity::sheet;
  uint8_t materialIndex = 0;
  // Of its surface. A copy here saves each ray a cache miss. A voxel grid's triangles have none.
  float surfaceArea = 0;

  // The first part of its solid. A solid has consecutive parts, one for each of its materials.
  int32_t solid() const { return part - materialIndex; }
};

// The triangles of one leaf, each as its plane and three planes through its sides that face inwards.
struct alignas(16) TrianglePacket {
  static constexpr int kWidth = kTrianglePacketWidth;
  // Plane, then x, y, z and offset, then triangle.
  float planes[4][4][kWidth];
  // The rank of each: its place in the order in which they were added. It is -1 for an unused lane.
  int32_t triangles[kWidth];
};

// All the triangles in one plane, however they are cut up.
struct Surface {
  Plane plane;
  Box box;
  double area = 0;
};

struct Mesh;

// In a mesh of many triangles most surfaces are one facet, so those past the largest are worked out from their
// triangle.
class SurfaceList {
 public:
  Surface operator[](size_t index) const;
  size_t size() const { return whole_.size() + facets_.size(); }
  void push_back(const Surface& surface) { whole_.push_back(surface); }

  // `firstTriangles` names the triangle that gave each surface its plane. The mesh has all else, and owns this list.
  void assign(const std::vector<Surface>& all, std::span<const int32_t> firstTriangles, const Mesh& mesh);
  // The same for a triangle and its back.
  static Plane facingUp(const Plane& plane) {
    // Far from any direction that walls tend to face, so that rounding does not flip a normal.
    constexpr Vec3 kUpwards{0.3713, 0.7867, 0.4931};
    return dot(plane.normal, kUpwards) > 0 ? plane : plane.flipped();
  }

 private:
  // One of several triangles, or a sliver whose corners its planes do not give exactly.
  struct BoxedFacet {
    Box box;
    int32_t triangle;
  };
  [[gnu::pure]] static Box boxOf(const TrianglePacket& packet, int lane);

  std::vector<Surface> whole_;
  // Each is a lane, counted through all packets, or the complement of an index into `boxedFacets_`.
  std::vector<int32_t> facets_;
  std::vector<BoxedFacet> boxedFacets_;
  const Mesh* mesh_ = nullptr;
};

struct Edge {
  Vec3 from, to;
  // Unit vectors along each of its two faces, away from the edge. They are equal at the border of a sheet.
  Vec3 wingA, wingB;
  int32_t part = 0;
  // It stands for a patch of a large, smooth surface, and lies a little way off that.
  bool isRound = false;
};

struct EdgeCluster {
  Vec3 centre;
  double radius = 0;
  double longestEdge = 0;
  int32_t first = 0, count = 0;
  bool isRound = false;
};

// The box round one placed shape, along the shape's own axes.
struct SolidBounds {
  // Half of its width in that direction.
  double halfWidthAlong(const Vec3& direction) const {
    double metres = 0;
    for (int axis = 0; axis < 3; ++axis) metres += halfSizes[axis] * std::abs(dot(axes[axis], direction));
    return metres;
  }

  Vec3 centre, axes[3];
  double halfSizes[3] = {};
  int32_t partCount = 0;
};

struct Mesh final : Shared {
  Mesh(std::span<const std::shared_ptr<Shape>> shapes, std::span<const Transform> transforms);
  Mesh(const Mesh&) = delete;
  Mesh& operator=(const Mesh&) = delete;
  // A voxel grid as a mesh. It has one triangle for each of the six ways that a cell can face, a surface for every
  // plane between cells, and an empty BVH.
  explicit Mesh(std::shared_ptr<const VoxelSnapshot> snapshot);

  const Triangle* trianglesOf(int leaf) const { return &triangles[bvh.leafStarts[leaf]]; }
  int32_t rankOf(const Triangle& triangle) const { return voxels ? 0 : bvh.items[&triangle - triangles.data()]; }
  // Only the GPU needs it, so it is made at the first call.
  const std::vector<int32_t>& trianglesByRank() const;

  std::shared_ptr<const VoxelSnapshot> voxels;
  // Everything else is relative to this, so that floats suffice far from the world's origin.
  Vec3 origin;
  size_t partCount = 0;
  // By part. A voxel grid has none.
  std::vector<SolidBounds> solids;
  // In the order of the leaves, so that a ray can fetch them together with their packet.
  std::vector<Triangle> triangles;
  Bvh bvh;
  std::vector<TrianglePacket> packets;
  SurfaceList surfaces;
  std::vector<Edge> edges;
  std::vector<EdgeCluster> edgeClusters;

 private:
  mutable std::once_flag isRanked_;
  mutable std::vector<int32_t> trianglesByRank_;
};

inline Surface SurfaceList::operator[](size_t index) const {
  if (index < whole_.size()) return whole_[index];
  const int32_t facet = facets_[index - whole_.size()];
  const int leaf = facet / TrianglePacket::kWidth, lane = facet % TrianglePacket::kWidth;
  const Triangle& first = facet < 0 ? mesh_->triangles[boxedFacets_[~facet].triangle] : mesh_->trianglesOf(leaf)[lane];
  return {facingUp(first.plane), facet < 0 ? boxedFacets_[~facet].box : boxOf(mesh_->packets[leaf], lane),
          first.surfaceArea};
}

using Corners = std::array<Vec3, 3>;

struct MergedSurfaces {
  std::vector<Surface> surfaces;
  // The triangle that gave each its plane.
  std::vector<int32_t> firstTriangles;
};

// Fills each triangle's `surface`. The surfaces of the largest triangles come first.
MergedSurfaces mergeSurfaces(std::span<Triangle> triangles, std::span<const Corners> corners);

}  // namespace earshot::rays
