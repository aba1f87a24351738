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
