// Finds the solids that contain a source, and which of them are props: small things whose sound leaves on every side.
#pragma once

#include <optional>

#include "geometry/ray_cast.h"

namespace earshot::rays {

// A source this near a surface is heard from its open side. Chosen by hand. The extra millimetre keeps a round 0.25 m
// inside. More forgives sloppier placement, but pulls sources out of thin walls.
inline constexpr double kSurfaceDepthMetres = 0.251;
// Chosen by hand. The extra millimetre keeps a round 5 m inside. More frees sources from larger things, and takes small
// buildings for props.
inline constexpr double kLargestPropMetres = 5.001;
// The diagonal of the largest prop.
inline constexpr double kAcrossPropMetres = 8.7;
// Thinner than this share of its width, a solid is a wall or a floor. Chosen by hand. More takes flat props for walls.
inline constexpr double kSlabShare = 0.25;
// A face whose normal points further down than this, about 12°, is an underside. Chosen by hand. Nearer to 0, leaning
// walls count as ground that a source has fallen through.
inline constexpr double kUndersideNormalY = -0.2;

// Parts of one piece, from `first` up to `end`.
struct PartRange {
  const Instance* instance = nullptr;
  int32_t first = 0, end = 0;

  bool contains(const Hit& hit) const {
    return hit.instance == instance && hit.partIndex >= first && hit.partIndex < end;
  }
  void appendTo(std::vector<double>& serials) const;
};

struct EnclosingSolid {
  PartRange solid;
  Solidity solidity = Solidity::convex;
};

// Nearest first.
std::vector<Hit> hitsAlong(const WorldView& view, const Ray& ray);
bool leaves(const Hit& hit, const Ray& ray);
PartRange solidOf(const Hit& hit);

// A closed mesh that contains the listener too is a room, and is not listed.
std::vector<EnclosingSolid> solidsContaining(const WorldView& view, const Vec3& point, const Vec3& listener);

// What to leave out of the paths of a source inside a solid: the solid's whole body, or that solid alone. Nothing where
// the solid is large or hollow, or the source is just under the surface of a wall or a floor. `others` are all the
// solids that contain the point.
std::optional<PartRange> propOf(const WorldView& view, const EnclosingSolid& enclosing,
                                std::span<const EnclosingSolid> others, const Vec3& point, const Vec3& listener);

// Whether the body of a solid has air inside it, as seen from a point in that solid.
bool isBodyHollow(const World& world, const PartRange& solid, const Vec3& point);

}  // namespace earshot::rays
