// A doorway, a corner or a hole between two spaces, at which a few rays are best aimed.
#pragma once

#include <optional>

#include "geometry/ray_cast.h"
#include "propagation/reflections/surface_chains.h"

namespace earshot::rays {

struct FacingRectangle {
  // Within 26° of its plane. Chosen by hand. A wider angle takes a door that is ajar for a shut one.
  static constexpr double kFacingCosine = 0.9;

  double area() const { return 4 * halfWidth * halfHeight; }
  // Both run from −1 to 1.
  Vec3 pointAt(double across, double above) const {
    return centre + side * (halfWidth * across) + up * (halfHeight * above);
  }
  bool frames(const Vec3& point) const {
    return std::abs(dot(point - centre, side)) < halfWidth && std::abs(dot(point - centre, up)) < halfHeight;
  }
  // Whether a face with this normal looks back along `forwards`.
  bool isFacedBy(const Vec3& normal) const { return dot(normal, forwards) < -kFacingCosine; }
  // How far along the ray it goes through, forwards. Few do, so the tests take no branch until the last.
  std::optional<double> metresAlong(const Ray& ray) const {
    const Vec3 offset = ray.origin - centre;
    const double cosine = dot(ray.direction, forwards), depth = -dot(offset, forwards);
    const Vec3 scaled = offset * cosine + ray.direction * depth;
    const bool isThrough = (depth > 0) & (depth < ray.length * cosine) &
                           (std::abs(dot(scaled, side)) < halfWidth * cosine) &
                           (std::abs(dot(scaled, up)) < halfHeight * cosine);
    return isThrough ? std::optional(depth / cosine) : std::nullopt;
  }

  Vec3 centre, forwards, side, up;
  double halfWidth = 0, halfHeight = 0;
  // False for the mouth of a street, whose top is the sky.
  bool isFramed = true;
};

// It lies in the plane of the wall that it is in.
struct Opening : FacingRectangle {
  // A shut door is no further than this from the opening's plane. Chosen by hand. More finds doors in thicker walls,
  // and takes things that stand near the opening for doors.
  static constexpr double kDoorMetres = 0.35;

  // A ray that ends on the door, or on the frame before it, has not gone through.
  bool stopsAt(const Vec3& point) const { return isShut && dot(point - centre, forwards) < kDoorMetres; }
  bool isOnDoor(const Vec3& point, const Vec3& normal) const {
    return isShut && isFacedBy(normal) && std::abs(dot(point - centre, forwards)) < kDoorMetres && frames(point);
  }
  Opening flipped() const { return {{centre, -forwards, -side, up, halfWidth, halfHeight, isFramed}, isShut}; }

  bool isShut = false;
};

// A point in the plane of a wall, just behind its face, where sound gets through.
struct Gap {
  Vec3 centre, forwards;
};

// Openings nearer to each other than this are one. It is about a door's width. Chosen by hand. Less counts the two
// faces of a thick wall as two openings; more merges neighbouring doors.
inline constexpr double kSameOpeningMetres = 0.9;

// Square metres. A smaller surface is furniture, a jamb or a step. Chosen by hand. Less takes furniture for walls; more
// overlooks walls that are built of small pieces.
inline constexpr double kSmallestWallArea = 6;

// Openings are those of the static geometry. A door, which moves, may stand in one.
inline WorldView staticViewOf(const WorldView& view) { return {view.world, view.ignoredBody, true, view.ignoredParts}; }

// The plane just behind the face that a ray has met, so that what meets the wall has not gone through.
Plane planeBehind(const Hit& hit, const Ray& ray);

// Fitted to its frame. Empty where the gap turns out to lie in a wall, to have no frame, or to separate no spaces.
std::optional<Opening> openingAt(const WorldView& view, const Gap& gap);

// The whole width and height of a passage. Empty where that is open to the sky, or has no sides.
std::optional<Opening> crossSectionAt(const WorldView& view, const Gap& gap);

// With as much as `metres` of its wall on each side, as far as that is in the same space. It lies just before the wall.
FacingRectangle widened(const WorldView& view, const Opening& opening, double metres);

// The faces of its frame, but for the sill.
std::vector<Chain::Link> jambsOf(const WorldView& view, const Opening& opening);

}  // namespace earshot::rays
