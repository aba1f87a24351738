// The stretches of edge that sound could bend round.
#pragma once

#include <optional>

#include "geometry/ray_cast.h"

namespace earshot::rays {

// Paths pass an edge at least this far off, clear of its seal.
inline constexpr double kEdgeLiftMetres = 5e-3;

// A stretch of an edge, posed in the world.
struct Stretch {
  // Where a point lies from its line, in metres.
  struct Bearing {
    double along, beside;
  };

  // Empty where the piece or the edge has gone.
  static std::optional<Stretch> find(const View& view, int32_t piece, int32_t edge, double from, double to);

  Vec3 at(double metres) const { return start + axis * metres; }
  Bearing bearingOf(const Vec3& point) const { return {dot(point - start, axis), length(across(point - start, axis))}; }
  // The point of the shortest way from `a` to `b` over this stretch, in metres along it.
  double crossingBetween(const Bearing& a, const Bearing& b) const;
  double crossingBetween(const Vec3& a, const Vec3& b) const { return crossingBetween(bearingOf(a), bearingOf(b)); }
  // True where both faces lie to one side of the line from the point to the edge.
  bool isOutlineFrom(const Vec3& point) const;
  // True where a string from `a` over the edge to `b` presses on it.
  bool holds(const Vec3& a, const Vec3& b) const;

  int32_t piece = 0, edge = 0;
  Vec3 start, axis;
  double from = 0, to = 0;
  Vec3 wingA, wingB;
  // Into the open air, between the faces.
  Vec3 outwards;
};

// Unfolded about the edge, the way is straight.
inline double Stretch::crossingBetween(const Bearing& a, const Bearing& b) const {
  return std::clamp(a.along + (b.along - a.along) * a.beside / std::max(a.beside + b.beside, 1e-12), from, to);
}

[[gnu::always_inline]] inline bool Stretch::isOutlineFrom(const Vec3& point) const {
  constexpr double kOnPlaneMetres = 2e-3;
  const Vec3 sideways = cross(axis, point - start);
  const double sideA = dot(sideways, wingA), sideB = dot(sideways, wingB);
  return (sideA * sideB > 0) | (std::min(std::abs(sideA), std::abs(sideB)) < kOnPlaneMetres);
}

[[gnu::always_inline]] inline bool Stretch::holds(const Vec3& a, const Vec3& b) const {
  // The seal blocks a line that only grazes the edge, so that counts as pressing on it.
  const Vec3 sealed = start + outwards * (4 * kSealMetres), toA = a - sealed, toB = b - sealed;
  const double turn = dot(cross(toA, toB), axis);
  const double fromA = dot(cross(outwards, toA), axis), untilB = dot(cross(toB, outwards), axis);
  return (fromA * untilB > 0) & (fromA * turn >= 0);
}

// The stretches in open air that promise the shortest ways between two points. Long edges come before short ones.
std::vector<Stretch> stretchesBetween(const View& view, const Vec3& a, const Vec3& b, size_t count);

}  // namespace earshot::rays
