// The stretches of edge that sound could bend round.
#pragma once

#include <optional>

#include "rays/cast.h"

namespace earshot::rays {

// Paths pass an edge at least this far off, clear of its seal.
inline constexpr double kEdgeLiftMetres = 5e-3;

// A stretch of an edge, posed in the world.
struct Stretch {
  // Empty where the piece or the edge has gone.
  static std::optional<Stretch> find(const View& view, int32_t piece, int32_t edge, double from, double to);

  Vec3 at(double metres) const { return start + axis * metres; }
  // The point of the shortest way from `a` to `b` over this stretch, in metres along it.
  double crossingBetween(const Vec3& a, const Vec3& b) const;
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

// The stretches in open air that promise the shortest ways between two points. Long edges come before short ones.
std::vector<Stretch> stretchesBetween(const View& view, const Vec3& a, const Vec3& b, size_t count);

}  // namespace earshot::rays
