// What a game draws, kept only to tell whether a point is near it.
#pragma once

#include <array>

#include "core/script_call.h"
#include "geometry/bvh.h"

namespace earshot::rays {

// One surface of a mesh, as Godot's renderer stores it.
struct StoredSurface {
  // They begin with the positions: three floats each, or four 16-bit shares of `bounds` where they are compressed.
  std::span<const uint8_t> vertices;
  // Of 16 or 32 bits. Empty where the vertices are taken in order.
  std::span<const uint8_t> indices;
  size_t vertexCount = 0, indexCount = 0;
  bool isStrip = false, isCompressed = false;
  Box bounds;
};

struct VisualSurface final : Shared {
  // Triangles that are not finite, or name a vertex that is not there, are left out.
  explicit VisualSurface(const StoredSurface& stored);

  std::vector<std::array<float, 3>> vertices;
  std::vector<std::array<uint32_t, 3>> triangles;
  Bvh bvh;
};

// Its triangles are read only when they are needed. Until then it is somewhere in its bounds.
struct VisualMesh final : Shared {
  enum class Form { unread, surfaces, hollowBox, solidBox };

  Box bounds;
  Form form = Form::unread;
  std::vector<std::shared_ptr<VisualSurface>> surfaces;
};

// The instances of a MultiMesh, or the cells of a GridMap.
struct VisualCopies final : Shared {
  // Each row begins with a 3 × 4 matrix, by rows. `bounds` are those of the mesh.
  VisualCopies(std::span<const float> rows, size_t stride, const Box& bounds);

  std::vector<std::array<float, 12>> matrices;
  Bvh bvh;
};

// A transform with its inverse. It may scale and shear.
struct Placement {
  explicit Placement(const Transform& transform);
  // A box in its own space that holds all that is within `metres` of a point of the world.
  Box around(const Vec3& point, double metres) const;

  Transform transform;
  // By rows. They are not finite where it has been scaled to a line or a point.
  Vec3 inverse[3];
};

Box boxAround(const Box& box, const Transform& transform, double margin);

// With no copies, the mesh is drawn once. An unread mesh counts as its solid bounds.
bool isNear(const VisualMesh& mesh, const VisualCopies* copies, const Placement& placement, const Vec3& point,
            double metres);

}  // namespace earshot::rays
