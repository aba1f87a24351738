// How much of a bounce's energy would go along lines to targets in an opening, worked out for several at once.
#pragma once

#include "propagation/routes/openings/openings.h"
#include "propagation/specular_lobe.h"

namespace earshot::rays {

// The rays through an opening are picked from lines between bounces and targets in it, which cast no ray. Each bounce
// has one line for each SIMD lane, to one of this many groups of targets. Chosen by hand. Fewer groups repeat the same
// targets more.
inline constexpr size_t kLanes = 4, kTargetGroups = 16;
// A ray that heads straight for the next goal is picked about eight times as readily as one across its way. Both were
// chosen by hand. A stronger bias finds a second doorway better, and leaves the other rays with uneven weights.
inline constexpr float kGoalBias = 0.2f, kGoalCore = 0.03f;

struct FloatVec3 {
  FloatVec3(float x0, float y0, float z0) : x(x0), y(y0), z(z0) {}
  explicit FloatVec3(const Vec3& a)
      : x(static_cast<float>(a.x)), y(static_cast<float>(a.y)), z(static_cast<float>(a.z)) {}
  float dot(const FloatVec3& other) const { return x * other.x + y * other.y + z * other.z; }

  float x, y, z;
};

// A place in a rectangle. Both run from −1 to 1.
struct Place {
  double across, above;
};

// Spread evenly however many are taken, by the R2 sequence (Roberts).
template <size_t kCount>
std::array<Place, kCount> evenPlaces(Random& random) {
  std::array<Place, kCount> places;
  double across = random.next(), above = random.next();
  for (Place& place : places) {
    across += 0.7548776662466927;
    above += 0.5698402909980532;
    across -= static_cast<int>(across);
    above -= static_cast<int>(above);
    place = {2 * across - 1, 2 * above - 1};
  }
  return places;
}

inline float goalBias(float cosine) { return 1 + kGoalBias / (1 + kGoalCore - cosine); }

using Lanes = std::array<float, kLanes>;

// Points of a rectangle, relative to its centre, in groups that fill the SIMD lanes.
struct Targets {
  Targets(const Opening& opening, const FacingRectangle& within, std::span<const Place> places)
      : rectangle(within), areaEach(opening.area() / kLanes) {
    for (size_t index = 0; index < places.size(); ++index) {
      const Vec3 offset = within.pointAt(places[index].across, places[index].above) - within.centre;
      for (int axis = 0; axis < 3; ++axis)
        groups[index / kLanes][axis][index % kLanes] = static_cast<float>(offset[axis]);
    }
  }

  FacingRectangle rectangle;
  // The square metres of the opening that one target of a group stands for.
  double areaEach;
  std::array<std::array<Lanes, 3>, kTargetGroups> groups;
};

// The lines from one bounce to a group of targets: the shares of its scattered and its specular energy that go along
// each, and how much each matters.
struct Lines {
  Lanes scattered, specular, importance;
};

// `axis` points from the opening to the next goal. The loop has no branch, so it is vectorised.
inline Lines linesFrom(const Bounce& it, const Targets& targets, size_t group, bool withLobe, const Vec3& axis) {
  const Vec3 offset = targets.rectangle.centre - it.point;
  const FloatVec3 toCentre(offset), normal(it.normal), specularDirection(it.specularDirection), goal(axis);
  const auto areaTimesDepth = static_cast<float>(targets.areaEach * dot(offset, targets.rectangle.forwards));
  const float specularCosine = specularDirection.dot(normal), lobeShare = withLobe;
  const float scatteredWeight = weightOf(it.scattered), specularWeight = weightOf(it.specular);
  const auto& [x, y, z] = targets.groups[group];
  Lines lines;
  for (size_t lane = 0; lane < kLanes; ++lane) {
    const FloatVec3 line{toCentre.x + x[lane], toCentre.y + y[lane], toCentre.z + z[lane]};
    const float perMetre = 1 / std::sqrt(line.dot(line)), cosine = positivePart(line.dot(normal)) * perMetre;
    // At most half of what a bounce scatters goes to one target, however near that is.
    const float projected =
        std::min(cosine * areaTimesDepth * perMetre * perMetre * perMetre, std::numbers::pi_v<float> / 2);
    lines.scattered[lane] = projected * std::numbers::inv_pi_v<float>;
    lines.specular[lane] =
        projected * lobeShare * specularLobe(line.dot(specularDirection) * perMetre, specularCosine, cosine, perMetre);
    lines.importance[lane] = (scatteredWeight * lines.scattered[lane] + specularWeight * lines.specular[lane]) *
                             goalBias(line.dot(goal) * perMetre);
  }
  return lines;
}

}  // namespace earshot::rays
