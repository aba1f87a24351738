// The solids that hold a source, and which of them are props that its sound leaves on every side.
#pragma once

#include <optional>

#include "geometry/ray_cast.h"

namespace earshot::rays {

// A source this near a surface is heard from its open side.
inline constexpr double kSkinMetres = 0.251;
inline constexpr double kLargestPropMetres = 5.001;
// The diagonal of the largest prop.
inline constexpr double kAcrossPropMetres = 8.7;
// Thinner than this share of its width, a solid is a wall or a floor.
inline constexpr double kSlabShare = 0.25;

// Parts of one piece, from `first` up to `end`.
struct PartRange {
  const Instance* instance = nullptr;
  int32_t first = 0, end = 0;

  bool holds(const Hit& hit) const { return hit.instance == instance && hit.partIndex >= first && hit.partIndex < end; }
  void appendTo(std::vector<double>& serials) const;
};

struct HeldBy {
  PartRange solid;
  Fill fill = Fill::convex;
};

// Nearest first.
std::vector<Hit> hitsAlong(const View& view, const Ray& ray);
bool leaves(const Hit& hit, const Ray& ray);
PartRange solidOf(const Hit& hit);

// A closed mesh that holds the listener too is a room, and is not listed.
std::vector<HeldBy> solidsHolding(const View& view, const Vec3& point, const Vec3& listener);

// What to leave out for a source inside a solid: its whole body, or that solid alone. Nothing where the solid is
// large or hollow, or the source is in the skin of a wall or a floor. `others` are all that hold the point.
std::optional<PartRange> propOf(const View& view, const HeldBy& held, std::span<const HeldBy> others, const Vec3& point,
                                const Vec3& listener);

// Whether the body of a solid has air inside it, as seen from a point in that solid.
bool isBodyHollow(const World& world, const PartRange& solid, const Vec3& point);

}  // namespace earshot::rays
