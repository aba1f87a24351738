// Where the level matters most: at the listener, and along the lines from there to the sounds. In the level's units.
#pragma once

#include <vector>

#include "core/script_call.h"
#include "geometry/vec.h"

namespace earshot::bridge {

struct Sphere {
  rays::Vec3 centre;
  double radius = 0;
};

struct Line {
  rays::Vec3 from, to;

  // From the sphere's surface. Negative inside it.
  double distanceTo(const Sphere& sphere) const {
    const rays::Vec3 way = to - from;
    const double share = std::clamp(dot(sphere.centre - from, way) / std::max(dot(way, way), 1e-30), 0.0, 1.0);
    return distance(from + way * share, sphere.centre) - sphere.radius;
  }
};

struct Focus final : Shared {
  // A line that ends within `spacing` of another's end is left out.
  void add(const Line& line, double spacing) {
    if (!isFinite(line.from + line.to)) return;
    const auto isAlike = [&](const Line& other) {
      return distance(other.to, line.to) < spacing && distance(other.from, line.from) < spacing;
    };
    if (std::ranges::any_of(lines, isAlike)) return;
    lines.push_back(line);
    reach = std::max({reach, distance(lines[0].from, line.from), distance(lines[0].from, line.to)});
  }

  // No less than `limit`, where it is further than that.
  double distanceTo(const Sphere& sphere, double limit) const {
    double nearest = limit;
    if (lines.empty() || distance(lines[0].from, sphere.centre) - sphere.radius - reach >= limit) return limit;
    for (const Line& line : lines) nearest = std::min(nearest, line.distanceTo(sphere));
    return nearest;
  }

  std::vector<Line> lines;
  // All of them lie within this of the first one's start.
  double reach = 0;
};

}  // namespace earshot::bridge
