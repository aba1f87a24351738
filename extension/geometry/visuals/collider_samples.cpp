// Samples a collider's faces in proportion to their area.
#include "geometry/visuals/collider_samples.h"

namespace earshot::rays {
namespace {

// 2⁸ samples give a share of the area to within about 3 %. More take longer for each collider that has no mesh.
constexpr int kSampleBits = 8;
// The cosine of 60°. A face that is less steep may be walked on. Godot's characters climb 45° by default.
constexpr double kSteepestFloor = 0.5;
// An upright collider's broadest side is this many times its top, so a box is this much taller than it is thick. Chosen
// by hand, so that a cube is not upright. Less would take blocks of floor for walls.
constexpr double kSideToTop = 1.25;
// And this many times its open floors and ceilings. Chosen by hand. Less would take a narrow corridor for a wall.
constexpr double kSideToFloor = 10;
// The golden ratio's fraction, whose multiples spread evenly.
constexpr double kGolden = std::numbers::phi - 1;

int facingOf(const Vec3& normal) {
  if (std::abs(normal.y) > kSteepestFloor) return normal.y > 0 ? ColliderSamples::kUp : ColliderSamples::kDown;
  return std::abs(normal.x) > std::abs(normal.z) ? normal.x > 0 : 2 + (normal.z > 0);
}

int withBitsReversed(int index) {
  int reversed = 0;
  for (int bit = 0; bit < kSampleBits; ++bit) reversed = reversed << 1 | (index >> bit & 1);
  return reversed;
}

struct PlacedFace {
  PlacedFace(const Shape& shape, const Shape::Face& face, const Transform& placed)
      : a(placed.apply(shape.vertices[face.corners[0]])),
        b(placed.apply(shape.vertices[face.corners[1]])),
        c(placed.apply(shape.vertices[face.corners[2]])),
        normal(cross(b - a, c - a)),
        area(length(normal) / 2) {
    normal = normalized(normal) * (placed.determinant() < 0 ? -1 : 1);
  }

  bool hasArea() const { return area > 0 && std::isfinite(area); }

  Vec3 a, b, c, normal;
  double area;
};

}  // namespace

ColliderSamples::ColliderSamples(const Shape& shape, const Transform& placed) {
  double total = 0;
  for (const Shape::Face& given : shape.faces) {
    const PlacedFace face(shape, given, placed);
    if (!face.hasArea()) continue;
    const int facing = facingOf(face.normal);
    total += face.area;
    areas[facing] += face.area;
    if (facing >= kUp && given.solidity == Solidity::sheet) flatSheetArea += face.area;
    if (given.solidity == Solidity::convex) planes.push_back({face.normal, dot(face.normal, face.a)});
    for (const Vec3& corner : {face.a, face.b, face.c}) box.grow(corner, 0);
  }
  if (total == 0) return;
  constexpr int kCount = 1 << kSampleBits;
  samples.resize(kCount);
  double before = 0;
  int next = 0;
  for (const Shape::Face& given : shape.faces) {
    const PlacedFace face(shape, given, placed);
    if (!face.hasArea()) continue;
    for (double at; next < kCount && (at = (next + 0.5) / kCount * total - before) < face.area; ++next) {
      const Vec3 across = lerp(face.b, face.c, std::fmod((next + 0.5) * kGolden, 1));
      samples[withBitsReversed(next)] = {lerp(face.a, across, std::sqrt(std::max(at, 0.0) / face.area)), face.normal,
                                         facingOf(face.normal)};
    }
    before += face.area;
  }
}

bool ColliderSamples::isUpright() const {
  const double side = *std::max_element(areas.begin(), areas.begin() + kUp);
  return side > kSideToTop * std::max(areas[kUp], areas[kDown]) && side > kSideToFloor * flatSheetArea;
}

double ColliderSamples::depthBehind(const Sample& sample) const {
  double depth = planes.empty() ? 0 : kInfinity;
  for (const Plane& plane : planes) {
    const double approach = -dot(plane.normal, sample.normal);
    if (approach > 1e-6) depth = std::min(depth, -plane.signedDistanceTo(sample.point) / approach);
  }
  return depth;
}

}  // namespace earshot::rays
