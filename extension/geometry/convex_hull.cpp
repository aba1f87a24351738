// Builds convex hulls by adding the farthest outside point, one at a time.
#include <set>

#include "geometry/shape.h"

namespace earshot::rays {
namespace {

template <typename Measure>
int32_t farthest(const std::vector<Vec3>& points, const Measure& measure) {
  return static_cast<int32_t>(std::ranges::max_element(points, {}, measure) - points.begin());
}

Plane planeOf(const std::vector<Vec3>& points, const Shape::Face& face) {
  const Vec3& a = points[face.corners[0]];
  const Vec3 normal = normalized(cross(points[face.corners[1]] - a, points[face.corners[2]] - a));
  return {normal, dot(normal, a)};
}

// Replaces the faces that see the apex with a cone to it.
void growTo(Shape& shape, const std::vector<Vec3>& points, int32_t apex, double tolerance) {
  std::set<std::pair<int32_t, int32_t>> horizon;
  std::erase_if(shape.faces, [&](const Shape::Face& face) {
    if (planeOf(points, face).signedDistanceTo(points[apex]) <= tolerance) return false;
    for (int side = 0; side < 3; ++side) {
      const int32_t from = face.corners[side], to = face.corners[(side + 1) % 3];
      if (!horizon.erase({to, from})) horizon.insert({from, to});
    }
    return true;
  });
  for (const auto& [from, to] : horizon) shape.faces.push_back({{from, to, apex}});
}

}  // namespace

std::shared_ptr<Shape> makeHullShape(std::span<const float> coordinates) {
  auto shape = std::make_shared<Shape>();
  std::vector<Vec3> points;
  for (size_t at = 0; at + 3 <= coordinates.size(); at += 3) {
    if (isFinite(Vec3::read(&coordinates[at]))) points.push_back(Vec3::read(&coordinates[at]));
  }
  shape->vertices = std::vector<Shape::Vertex>(points.begin(), points.end());
  if (points.size() < 3) return shape;

  const int32_t a = farthest(points, [&](const Vec3& point) { return distance(point, points[0]); });
  const int32_t b = farthest(points, [&](const Vec3& point) { return distance(point, points[a]); });
  const Vec3 axis = normalized(points[b] - points[a]);
  const auto offAxis = [&](const Vec3& point) { return length(perpendicularPart(point - points[a], axis)); };
  const int32_t c = farthest(points, offAxis);
  const double size = distance(points[a], points[b]), tolerance = size * 1e-6;
  if (offAxis(points[c]) <= tolerance) return shape;

  shape->faces = {{{a, b, c}}, {{a, c, b}}};
  const Plane base = planeOf(points, shape->faces[0]);
  const auto offBase = [&](const Vec3& point) { return std::abs(base.signedDistanceTo(point)); };
  const bool isFlat = offBase(points[farthest(points, offBase)]) <= tolerance;
  // A flat outline is the floor of a pyramid whose tip is then taken away.
  if (isFlat) points.push_back((points[a] + points[b] + points[c]) * (1.0 / 3) + base.normal * size);

  // Each round adds one point, so rounding cannot keep it going.
  for (size_t round = 0, face = 0; face < shape->faces.size() && round < points.size();) {
    const Plane plane = planeOf(points, shape->faces[face]);
    const int32_t apex = farthest(points, [&](const Vec3& point) { return plane.signedDistanceTo(point); });
    if (plane.signedDistanceTo(points[apex]) <= tolerance) {
      ++face;
      continue;
    }
    growTo(*shape, points, apex, tolerance * 1e-3);
    ++round;
    face = 0;
  }
  if (isFlat) {
    const auto tip = static_cast<int32_t>(points.size()) - 1;
    std::erase_if(shape->faces, [&](const Shape::Face& face) { return std::ranges::count(face.corners, tip); });
  }
  joinFaces(*shape, Solidity::convex);
  return shape;
}

}  // namespace earshot::rays
