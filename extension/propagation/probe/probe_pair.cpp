#include "propagation/probe/probe_pair.h"

#include "layouts.h"
#include "propagation/probe/probe.h"

namespace earshot::rays {
namespace {

constexpr int kRimRays = 4;

Vec3 stepAside(const Space& space, const Pair& pair, const Vec3& centre, const Vec3& offset) {
  const Ray ray = Ray::between(centre, centre + offset);
  const Touch touch = space.closest(ray, pair.ignoredBody);
  return touch ? ray.at(touch.metres * 0.8) : centre + offset;
}

}  // namespace

void probeCover(const Space& space, const Pair& pair, std::span<double> cover) {
  const Vec3 axis = unit(pair.source - pair.listener), side = perpendicular(axis), up = cross(side, axis);
  int clearCount = 0;
  Bands through;
  for (int index = 0; index <= kRimRays; ++index) {
    // Aslant, so that an upright or a level edge takes the rays one at a time.
    const double angle = 2 * kPi * (index + 0.3) / kRimRays;
    const Vec3 offset = (side * std::cos(angle) + up * std::sin(angle)) * 0.8;
    const Crossing leg =
        index == 0 ? space.cross(pair.listener, pair.source, pair.ignoredBody)
                   : space.cross(stepAside(space, pair, pair.listener, offset * pair.listenerRadius),
                                 stepAside(space, pair, pair.source, offset * pair.sourceRadius), pair.ignoredBody);
    if (index == 0) cover[layout::Cover::centreIsClear] = leg.isClear;
    clearCount += leg.isClear;
    if (!leg.isClear) through = through + amplitudeOf(leg.energy);
  }
  cover[layout::Cover::clearShare] = clearCount / (kRimRays + 1.0);
  (through * (1.0 / (kRimRays + 1))).write(&cover[layout::Cover::throughGain]);
}

void checkMirrors(const Space& space, const Pair& pair, std::span<const double> walls, std::span<double> energies) {
  std::ranges::fill(energies, 0);
  const size_t count = std::min(walls.size() / layout::Wall::stride, energies.size() / layout::Mirroring::stride);
  for (size_t index = 0; index < count; ++index) {
    const double* row = &walls[index * layout::Wall::stride];
    const Plane plane{Vec3::read(row + layout::Wall::normal), row[layout::Wall::offset]};
    const double height = plane.heightOf(pair.listener), sourceHeight = plane.heightOf(pair.source);
    if (!(height > 0 && sourceHeight > 0)) continue;
    const Vec3 point = lerp(pair.listener, plane.mirror(pair.source), height / (height + sourceHeight));
    const auto partSeenFrom = [&](const Vec3& from) -> const Part* {
      const Ray ray{from, unit(point - from), 1.05 * distance(from, point) + kSamePlaneMetres};
      const Touch touch = space.closest(ray, pair.ignoredBody);
      return touch && isSamePlane(plane, touch.normal, ray.at(touch.metres)) ? touch.part : nullptr;
    };
    const Part* part = partSeenFrom(pair.listener) ? partSeenFrom(pair.source) : nullptr;
    if (part)
      (part->reflectance * (Bands::all(1) - part->scattering)).write(&energies[index * layout::Mirroring::stride]);
  }
}

}  // namespace earshot::rays
