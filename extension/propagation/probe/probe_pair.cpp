// Measures occlusion and checks specular paths with a few casts.
#include "propagation/probe/probe_pair.h"

#include "layouts.h"
#include "propagation/direct/occlusion.h"
#include "propagation/probe/probe.h"

namespace earshot::rays {
namespace {

// Rays round the centre one. Chosen by hand. More make occlusion change in finer steps, at several casts each.
constexpr int kRimRays = 4;
// They lie at this share of the radius. Chosen by hand. More widens the beam.
constexpr double kRimRadiusShare = 0.8;
// A way round is tried over a point this far from the line, then twice as far, up to the second of these. Chosen by
// hand. Each doubling costs a cast or two in each direction. A way fades out over the last.
constexpr double kNearestApexMetres = 0.25, kFarthestApexMetres = 32;
// Chosen by hand. Each halves the steps in the path difference's root, at two casts.
constexpr int kApexBisections = 4;

// A cheap form of findWaysRound: two straight segments, by a point above or beside the middle of the obstacle. Negative
// where there is none.
double pathDifferenceRound(const RayCaster& caster, const SourceListenerPair& pair) {
  const Ray line = Ray::between(pair.listener, pair.source);
  const double first = caster.closest(line, pair.ignoredBody).metres,
               last =
                   line.length - caster.closest({pair.source, -line.direction, line.length}, pair.ignoredBody).metres;
  // A sheet may face only one of the ends.
  const Vec3 middle = line.at(first >= line.length ? last : last <= 0 ? first : (first + last) / 2);
  const auto isOpen = [&](const Vec3& apex) {
    // Both ways, since a physics engine meets faces only from the front.
    const auto isClear = [&](const Vec3& from, const Vec3& to) {
      return !caster.closest(Ray::between(from, to), pair.ignoredBody);
    };
    return isClear(pair.listener, apex) && isClear(pair.source, apex) && isClear(apex, pair.listener) &&
           isClear(apex, pair.source);
  };
  const Vec3 side = perpendicular(line.direction), up = cross(side, line.direction);
  for (double reach = kNearestApexMetres; reach <= kFarthestApexMetres; reach *= 2) {
    double least = kInfinity;
    for (const Vec3& direction : {up, side, -side}) {
      if (!isOpen(middle + direction * reach)) continue;
      double open = reach, shut = reach > kNearestApexMetres ? reach / 2 : 0;
      for (int step = 0; step < kApexBisections; ++step) {
        const double offset = (open + shut) / 2;
        (isOpen(middle + direction * offset) ? open : shut) = offset;
      }
      const Vec3 apex = middle + direction * ((open + shut) / 2);
      const double fade = std::min(2 - (open + shut) / kFarthestApexMetres, 1.0);
      least =
          std::min(least, (distance(pair.listener, apex) + distance(apex, pair.source) - line.length) / (fade * fade));
    }
    if (std::isfinite(least)) return least;
  }
  return -1;
}

}  // namespace

// A coarse measureOcclusion. Casts through Godot's physics are too dear for that one's beam.
void probeOcclusion(const RayCaster& caster, const SourceListenerPair& pair, std::span<double> occlusion) {
  const Vec3 axis = normalized(pair.source - pair.listener), side = perpendicular(axis), up = cross(side, axis);
  const auto closest = [&](const Ray& ray) { return caster.closest(ray, pair.ignoredBody); };
  int clearCount = 0;
  Bands transmitted;
  for (int index = 0; index <= kRimRays; ++index) {
    // Aslant, so that an upright or a level edge takes the rays one at a time.
    const double angle = 2 * kPi * (index + 0.3) / kRimRays;
    const Vec3 offset = (side * std::cos(angle) + up * std::sin(angle)) * kRimRadiusShare;
    const Transmission segment =
        index == 0
            ? caster.transmission(pair.listener, pair.source, pair.ignoredBody)
            : caster.transmission(offsetInAir(pair.listener, offset * pair.listenerRadius, closest),
                                  offsetInAir(pair.source, offset * pair.sourceRadius, closest), pair.ignoredBody);
    if (index == 0) occlusion[layout::PackedOcclusion::centreIsClear] = segment.isClear;
    if (index == 0)
      occlusion[layout::PackedOcclusion::pathDifference] = segment.isClear ? -1 : pathDifferenceRound(caster, pair);
    clearCount += segment.isClear;
    if (!segment.isClear) transmitted = transmitted + amplitudeOf(segment.energy);
  }
  occlusion[layout::PackedOcclusion::clearShare] = clearCount / (kRimRays + 1.0);
  (transmitted * (1.0 / (kRimRays + 1))).write(&occlusion[layout::PackedOcclusion::transmittedGain]);
}

void checkSpecularPaths(const RayCaster& caster, const SourceListenerPair& pair, std::span<const double> walls,
                        std::span<double> energies) {
  std::ranges::fill(energies, 0);
  const size_t count = std::min(walls.size() / layout::Wall::stride, energies.size() / layout::SpecularEnergy::stride);
  for (size_t index = 0; index < count; ++index) {
    const double* row = &walls[index * layout::Wall::stride];
    const Plane plane{Vec3::read(row + layout::Wall::normal), row[layout::Wall::offset]};
    const double height = plane.signedDistanceTo(pair.listener), sourceHeight = plane.signedDistanceTo(pair.source);
    if (!(height > 0 && sourceHeight > 0)) continue;
    const Vec3 point = lerp(pair.listener, plane.mirror(pair.source), height / (height + sourceHeight));
    const auto partSeenFrom = [&](const Vec3& from) -> const Part* {
      const Ray ray{from, normalized(point - from), 1.05 * distance(from, point) + kSamePlaneMetres};
      const SurfaceHit hit = caster.closest(ray, pair.ignoredBody);
      return hit && isSamePlane(plane, hit.normal, ray.at(hit.metres)) ? hit.part : nullptr;
    };
    const Part* part = partSeenFrom(pair.listener) ? partSeenFrom(pair.source) : nullptr;
    if (part)
      (part->reflectance * (Bands::all(1) - part->scattering)).write(&energies[index * layout::SpecularEnergy::stride]);
  }
}

}  // namespace earshot::rays
