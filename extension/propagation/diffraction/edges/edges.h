// The spans of edge round which sound could diffract.
#pragma once

#include <optional>

#include "geometry/ray_cast.h"

namespace earshot::rays {

// Paths pass an edge at least this far off, clear of its seal. Chosen by hand. Less lets a path graze the faces; more
// blocks narrow gaps.
inline constexpr double kEdgeLiftMetres = 5e-3;

// A span of an edge, in world coordinates.
struct EdgeSpan {
  // How far a point lies along the edge's line and beside it, in metres.
  struct Coordinates {
    double along, beside;
  };

  // Empty where the piece or the edge has gone.
  static std::optional<EdgeSpan> find(const WorldView& view, int32_t piece, int32_t edge, double from, double to);

  Vec3 at(double metres) const { return start + axis * metres; }
  Coordinates coordinatesOf(const Vec3& point) const {
    return {dot(point - start, axis), length(perpendicularPart(point - start, axis))};
  }
  // The point of the shortest way from `a` to `b` over this span, in metres along it.
  double diffractionPointBetween(const Coordinates& a, const Coordinates& b) const;
  double diffractionPointBetween(const Vec3& a, const Vec3& b) const {
    return diffractionPointBetween(coordinatesOf(a), coordinatesOf(b));
  }
  // True where both faces lie to one side of the line from the point to the edge.
  bool isSilhouetteFrom(const Vec3& point) const;
  // True where a string pulled tight from `a` over the edge to `b` presses on it.
  bool diffracts(const Vec3& a, const Vec3& b) const;

  int32_t piece = 0, edge = 0;
  Vec3 start, axis;
  double from = 0, to = 0;
  Vec3 wingA, wingB;
  // Into the open air, between the faces.
  Vec3 outwards;
  bool isRound = false;
};

// Unfolded about the edge, the way is straight.
inline double EdgeSpan::diffractionPointBetween(const Coordinates& a, const Coordinates& b) const {
  return std::clamp(a.along + (b.along - a.along) * a.beside / std::max(a.beside + b.beside, 1e-12), from, to);
}

[[gnu::always_inline]] inline bool EdgeSpan::isSilhouetteFrom(const Vec3& point) const {
  // A point this near the plane of a face counts as in it. Chosen by hand. Less loses paths that run along a wall.
  constexpr double kOnPlaneMetres = 2e-3;
  const Vec3 sideways = cross(axis, point - start);
  const double sideA = dot(sideways, wingA), sideB = dot(sideways, wingB);
  return (sideA * sideB > 0) | (std::min(std::abs(sideA), std::abs(sideB)) < kOnPlaneMetres);
}

[[gnu::always_inline]] inline bool EdgeSpan::diffracts(const Vec3& a, const Vec3& b) const {
  // The seal blocks a line that only grazes the edge, so that counts as pressing on it.
  const Vec3 sealed = start + outwards * (4 * kSealMetres), toA = a - sealed, toB = b - sealed;
  const double turn = dot(cross(toA, toB), axis);
  const double fromA = dot(cross(outwards, toA), axis), untilB = dot(cross(toB, outwards), axis);
  return (fromA * untilB > 0) & (fromA * turn >= 0);
}

// Sharp edges of any length, or the sharp and round ones that are long enough to border a way through the level.
enum class EdgeKind { sharp, borderOfWay };

// Up to `count` spans in open air, those with the least path difference between two points first. Long edges are
// favoured.
std::vector<EdgeSpan> edgeSpansBetween(const WorldView& view, const Vec3& a, const Vec3& b, size_t count,
                                       EdgeKind kind = EdgeKind::sharp);
// Among the spans round one point, no edge that is further off than this comes before `span`.
double farthestRivalMetres(const EdgeSpan& span, const Vec3& point);

}  // namespace earshot::rays
