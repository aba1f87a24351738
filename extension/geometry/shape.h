// A collider's triangles in its own coordinates, and what follows from how they join: which enclose a solid, and where
// the creases are.
#pragma once

#include <array>
#include <mutex>
#include <vector>

#include "constants.h"
#include "core/script_call.h"
#include "geometry/bvh.h"
#include "layouts.h"

namespace earshot::rays {

// What is known of the space behind a face.
enum class Solidity : uint8_t {
  sheet = layout::Solidity::sheet,
  // Closed and facing outwards: a solid, unless someone has built a room this way.
  closed = layout::Solidity::closed,
  // Known to be solid.
  convex = layout::Solidity::convex,
  // A face of a voxel grid, whose cells say what is solid.
  voxel = layout::Solidity::voxel,
};

inline bool isKnownSolid(Solidity solidity) { return solidity == Solidity::convex || solidity == Solidity::voxel; }

struct Shape final : Shared {
  struct Face {
    // Anticlockwise from outside.
    std::array<int32_t, 3> corners{};
    Solidity solidity = Solidity::sheet;
    // Which of its solid's materials it has.
    uint8_t materialIndex = 0;
  };
  // An edge, and a third corner of each face beside its open side. A free border names one corner twice.
  struct Crease {
    int32_t from = 0, to = 0, cornerA = 0, cornerB = 0;
  };
  // Every shape is given in floats, so nothing is lost.
  struct Vertex {
    explicit Vertex(const Vec3& point) { point.write(coordinates); }
    operator Vec3() const { return Vec3::read(coordinates); }
    float coordinates[3];
  };

  std::vector<Vertex> vertices;
  std::vector<Face> faces;
  // For `takeCreases` alone. A copy of the shape shares them.
  struct Creases {
    std::mutex mutex;
    std::shared_ptr<const std::vector<Crease>> list;
  };
  std::shared_ptr<Creases> creases = std::make_shared<Creases>();
  // Of its faces.
  Box bounds;
  int materialCount = 1;
  std::array<int32_t, layout::Flaws::size> flaws{};
};

// Nine floats a triangle, or three a vertex and three indices a triangle.
struct TriangleList {
  std::span<const float> vertices;
  std::span<const int32_t> indices;
};

// Nine floats a triangle, clockwise from the front as in Godot.
std::shared_ptr<Shape> makeTriangleShape(std::span<const float> triangles);
// The surfaces of a visual mesh, joined. Each has a material index of its own.
std::shared_ptr<Shape> makeSurfacesShape(std::span<const TriangleList> surfaces);
// The convex hull of xyz points. Points in one plane make a sheet.
std::shared_ptr<Shape> makeHullShape(std::span<const float> points);
// Rows of `width` heights, one unit apart and centred. A height that is not finite is a hole.
std::shared_ptr<Shape> makeHeightShape(std::span<const float> heights, int width);

// Finds the bounds and the creases, and marks the faces of closed parts with `solidityIfClosed`.
void joinFaces(Shape& shape, Solidity solidityIfClosed);
// A large shape is seldom built twice, so it gives up its creases, and finds them again if it is. Any thread may call
// it.
std::shared_ptr<const std::vector<Shape::Crease>> takeCreases(const Shape& shape);

}  // namespace earshot::rays
