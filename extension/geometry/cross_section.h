// Cuts the world with a rectangle in a plane. The outline is exact, however the surfaces are cut into triangles.
#pragma once

#include "geometry/ray_cast.h"

namespace earshot::rays {

struct Vec2 {
  double x = 0, y = 0;
};

inline Vec2 operator+(const Vec2& a, const Vec2& b) { return {a.x + b.x, a.y + b.y}; }
inline Vec2 operator-(const Vec2& a, const Vec2& b) { return {a.x - b.x, a.y - b.y}; }
inline Vec2 operator*(const Vec2& a, double scale) { return {a.x * scale, a.y * scale}; }
inline double dot(const Vec2& a, const Vec2& b) { return a.x * b.x + a.y * b.y; }
inline double cross(const Vec2& a, const Vec2& b) { return a.x * b.y - a.y * b.x; }
inline double length(const Vec2& a) { return std::sqrt(dot(a, a)); }
inline double distance(const Vec2& a, const Vec2& b) { return length(a - b); }
inline Vec2 lerp(const Vec2& a, const Vec2& b, double share) { return a + (b - a) * share; }

struct Segment {
  Vec2 nearestTo(const Vec2& point) const {
    const Vec2 along = to - from;
    return lerp(from, to, std::clamp(dot(point - from, along) / std::max(dot(along, along), 1e-30), 0.0, 1.0));
  }

  Vec2 from, to;
};

// The part of a line that lies within some half-planes, as values of its parameter.
struct LineRange {
  // Keeps the part where `value + slope × parameter` is not negative.
  void keep(double value, double slope) {
    if (slope > 0) {
      first = std::max(first, -value / slope);
    } else if (slope < 0) {
      last = std::min(last, -value / slope);
    } else if (value < 0) {
      last = -kInfinity;
    }
  }
  bool isEmpty() const { return !(first <= last); }

  double first = -kInfinity, last = kInfinity;
};

// A plane with coordinates. Its two axes are unit vectors at right angles.
struct SectionPlane {
  Vec3 at(const Vec2& point) const { return origin + x * point.x + y * point.y; }
  Vec2 coordinatesOf(const Vec3& point) const { return {dot(point - origin, x), dot(point - origin, y)}; }

  Vec3 origin, x, y;
};

struct Rectangle {
  Vec2 low, high;
};

using CrossSectionFunction = void(const WorldView&, const SectionPlane&, const Rectangle&, std::vector<Segment>&);
namespace baseline {
CrossSectionFunction addCrossSection;
}
namespace avx2 {
CrossSectionFunction addCrossSection;
}

// Adds a segment for each face that crosses the rectangle. Those of neighbouring faces meet, to within rounding.
inline void addCrossSection(const WorldView& view, const SectionPlane& plane, const Rectangle& rectangle,
                            std::vector<Segment>& segments) {
  static CrossSectionFunction& chosen = EARSHOT_FOR_THIS_CPU(addCrossSection);
  chosen(view, plane, rectangle, segments);
}

}  // namespace earshot::rays
