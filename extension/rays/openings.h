// A doorway, a corner or a hole between two spaces, at which a few rays are best aimed.
#pragma once

#include <optional>

#include "rays/cast.h"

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
  // How far along the ray it goes through, forwards.
  std::optional<double> metresAlong(const Ray& ray) const {
    const double cosine = dot(ray.direction, forwards), depth = dot(centre - ray.origin, forwards);
    const bool isThrough = cosine > 0 && depth > 0 && depth < ray.length * cosine;
    return isThrough && frames(ray.at(depth / cosine)) ? std::optional(depth / cosine) : std::nullopt;
  }

  Vec3 centre, forwards, side, up;
  double halfWidth = 0, halfHeight = 0;
  // Each of its sides ends at a surface.
  bool isFramed = true;
};

// It lies in the plane of the wall that it is in.
struct Opening : Rectangle {
  // A door's leaf is no further than this from it.
  static constexpr double kLeafMetres = 0.35;
  static constexpr double kApproachMetres = 0.04;

  // A ray that ends on the leaf, or on the frame before it, has not gone through.
  bool stopsAt(const Vec3& point) const { return isShut && dot(point - centre, forwards) < kLeafMetres; }
  bool isOnLeaf(const Vec3& point, const Vec3& normal) const {
    return isShut && isFacedBy(normal) && std::abs(dot(point - centre, forwards)) < kLeafMetres && frames(point);
  }
  // The point that lies in it as `point` does in its approach.
  Vec3 fromApproach(const Vec3& point) const {
    const Vec3 offset = point - approach.centre;
    return pointAt(dot(offset, side) / approach.halfWidth, dot(offset, up) / approach.halfHeight);
  }

  // Just before it, and over some of the wall round it, where the sound is much the same.
  Rectangle approach;
  bool isShut = false;
};

// A point in the plane of a wall, just behind its face, where sound gets through.
struct Gap {
  Vec3 centre, forwards;
};

// Openings nearer to each other than this are one.
inline constexpr double kSameOpeningMetres = 0.9;

// The plane just behind the face that a ray has met, so that what meets the wall has not gone through.
Plane planeBehind(const Hit& hit, const Ray& ray);

// Fitted to its frame. Empty where the gap turns out to lie in a wall, or under the sky.
std::optional<Opening> openingAt(const View& view, const Gap& gap);

}  // namespace earshot::rays
