// Measures occlusion with a beam of rays between the listener and the source.
#include "propagation/direct/occlusion.h"

#include "geometry/sampling.h"
#include "layouts.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

// Chosen by hand. More make occlusion change in finer steps, at a cast each.
constexpr int kBeamRays = 48;
// The rest of the beam is cast only where these, the outermost, disagree with the centre. Chosen by hand. Fewer may
// miss an edge that enters the beam.
constexpr int kRimRays = 8;
// A ray agrees with the centre if its mid-band energy is within this share, about 1 dB. Chosen by hand. Less casts the
// whole beam more often.
constexpr float kAgreementShare = 0.2f;

Vec3 beamEnd(const WorldView& view, const Vec3& centre, const Vec3& offset, double clearance) {
  if (length(offset) <= clearance) return centre + offset;
  return offsetInAir(centre, offset, [&](const Ray& ray) { return view.closest(ray); });
}

}  // namespace

void measureOcclusion(const World& world, const SourceListenerPair& pair, bool isBeamWanted,
                      std::span<double> occlusion) {
  const WorldView view = pair.viewOf(world);
  const Vec3 axis = normalized(pair.source - pair.listener), side = perpendicular(axis), up = cross(side, axis);
  const Transmission centre = transmissionBetween(view, pair.listener, pair.source);

  const bool isCentreEnough = centre.isClear && !isBeamWanted;
  int count = isCentreEnough ? kBeamRays : 0, clearCount = count;
  Bands transmitted;
  bool isUniform = true;
  for (; count < kBeamRays && (count != kRimRays || !isUniform); ++count) {
    const double radius = std::sqrt(1 - (count + 0.5) / kBeamRays), angle = 2 * kPi * count * kGoldenFraction;
    const Vec3 offset = (side * std::cos(angle) + up * std::sin(angle)) * radius;
    const Transmission segment =
        transmissionBetween(view, beamEnd(view, pair.listener, offset * pair.listenerRadius, pair.listenerClearance),
                            beamEnd(view, pair.source, offset * pair.sourceRadius, pair.sourceClearance));
    isUniform &= segment.isClear == centre.isClear &&
                 std::abs(segment.energy.mid - centre.energy.mid) <= kAgreementShare * centre.energy.mid;
    if (segment.isClear) {
      ++clearCount;
    } else {
      transmitted = transmitted + amplitudeOf(segment.energy);
    }
  }
  occlusion[layout::PackedOcclusion::centreIsClear] = centre.isClear;
  occlusion[layout::PackedOcclusion::clearShare] = static_cast<double>(clearCount) / count;
  (transmitted * (1.0 / count)).write(&occlusion[layout::PackedOcclusion::transmittedGain]);
}

}  // namespace earshot::rays
