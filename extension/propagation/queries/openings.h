// A doorway, a corner or a hole between two spaces, at which a few rays are best aimed.
#pragma once

#include <optional>

#include "geometry/ray_cast.h"
#include "propagation/reflections/surface_chains.h"

namespace earshot::rays {

struct Rectangle {
  double area() const { return 4 * halfWidth * halfHeight; }
  // Both run from −1 to 1.
  Vec3 pointAt(double across, double above) const {
    return centre + side * (halfWidth * across) + up * (halfHeight * above);
  }
  bool frames(const Vec3& point) const {
    return std::abs(dot(point - centre, side)) < halfWidth && std::abs(dot(point - centre, up)) < halfHeight;
  }
  bool isFacedBy(const Vec3& normal) const { return dot(normal, forwards) < -0.9; }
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
struct Opening : Rectangle {
  // A door's leaf is no further than this from it.
  static constexpr double kLeafMetres = 0.35;

  // A ray that ends on the leaf, or on the frame before it, has not gone through.
  bool stopsAt(const Vec3& point) const { return isShut && dot(point - centre, forwards) < kLeafMetres; }
  bool isOnLeaf(const Vec3& point, const Vec3& normal) const {
    return isShut && isFacedBy(normal) && std::abs(dot(point - centre, forwards)) < kLeafMetres && frames(point);
  }
  Opening flipped() const { return {{centre, -forwards, -side, up, halfWidth, halfHeight, isFramed}, isShut}; }

  bool isShut = false;
};

// A point in the plane of a wall, just behind its face, where sound gets through.
struct Gap {
  Vec3 centre, forwards;
};

// Openings nearer to each other than this are one.
inline constexpr double kSameOpeningMetres = 0.9;

// Openings are those of the fixed geometry, in which a door's leaf may stand.
inline View fixedOf(const View& view) { return {view.world, view.ignoredBody, true, view.ignoredParts}; }

// The plane just behind the face that a ray has met, so that what meets the wall has not gone through.
Plane planeBehind(const Hit& hit, const Ray& ray);

// Fitted to its frame. Empty where the gap turns out to lie in a wall, to have no frame, or to part no spaces.
std::optional<Opening> openingAt(const View& view, const Gap& gap);

// The faces of its frame, but for the sill.
std::vector<Chain::Link> jambsOf(const View& view, const Opening& opening);

}  // namespace earshot::rays
