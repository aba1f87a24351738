// Measures a reflector's width in the plane of incidence, and applies Rindel's approximation for a strip.
#include "propagation/reflections/narrow_reflector.h"

#include "geometry/cross_section.h"
#include "propagation/direct/walls.h"

namespace earshot::rays {
namespace {

// The loss counts in full up to the first width, and not at all from the second. Chosen by hand. Wider surfaces lose
// only bass, which they scatter into a room where it stays.
constexpr double kNarrowMetres = 0.4, kWideMetres = 0.8;
// Faces within this distance of the reflector's plane carry it on, if they lean less than the slope. Chosen by hand.
// Less takes the facets of uneven ground for strips; more takes a stair for a ramp.
constexpr double kFlatMetres = 0.1, kFlatSlope = 0.6;

double widthOf(const WorldView& view, const SpecularBounce& bounce) {
  const Vec3 along = perpendicularPart(bounce.arriving, bounce.normal);
  const SectionPlane plane{bounce.point, length(along) > 1e-6 ? normalized(along) : perpendicular(bounce.normal),
                           bounce.normal};
  std::vector<Segment> segments;
  addCrossSection(view, plane, {{-kWideMetres, -kFlatMetres}, {kWideMetres, kFlatMetres}}, segments);
  double low = 0, high = 0;
  for (double before = -1; high - low > before;) {
    before = high - low;
    for (const auto& [from, to] : segments) {
      const auto [first, last] = std::minmax(from.x, to.x);
      if (first <= high + kSameWallMetres && last >= low - kSameWallMetres &&
          std::abs(to.y - from.y) <= kFlatSlope * (last - first))
        std::tie(low, high) = std::pair(std::min(low, first), std::max(high, last));
    }
  }
  return high - low;
}

}  // namespace

Bands narrowReflectorGain(const WorldView& view, const SpecularBounce& bounce, double speedOfSound) {
  const Box& box = bounce.surface.box;
  if (bounce.surface.area >= kWideMetres * distance(Vec3::read(box.low), Vec3::read(box.high))) return Bands::all(1);
  const double width = widthOf(view, bounce);
  if (width >= kWideMetres) return Bands::all(1);
  const double reduced = bounce.beforeMetres * bounce.afterMetres / (bounce.beforeMetres + bounce.afterMetres);
  const double projected = width * std::abs(dot(bounce.arriving, bounce.normal)),
               wideness = std::max((width - kNarrowMetres) / (kWideMetres - kNarrowMetres), 0.0);
  return Bands{kLowBandHz, kMidBandHz, kHighBandHz}.map([&](float hz) {
    const double share = projected * std::sqrt(hz / (speedOfSound * std::max(reduced, 1e-6)));
    return static_cast<float>(std::lerp(std::min(share, 1.0), 1.0, wideness));
  });
}

}  // namespace earshot::rays
