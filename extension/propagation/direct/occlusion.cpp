#include "propagation/direct/occlusion.h"

#include "geometry/sampling.h"
#include "layouts.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

constexpr int kBeamRays = 48;
// The rest of the beam is cast only where these, the outermost, disagree with the centre.
constexpr int kRimRays = 8;

// Stops short of what is in the way, so that the beam never starts beyond a wall.
Vec3 stepAside(const View& view, const Vec3& centre, const Vec3& offset, double clearance) {
  if (length(offset) <= clearance) return centre + offset;
  const Ray ray = Ray::between(centre, centre + offset);
  const Hit hit = view.closest(ray);
  return hit ? ray.at(hit.metres * 0.8) : centre + offset;
}

}  // namespace

void measureCover(const World& world, const Pair& pair, std::span<double> cover) {
  const View view = pair.viewOf(world);
  const Vec3 axis = unit(pair.source - pair.listener), side = perpendicular(axis), up = cross(side, axis);
  const Crossing centre = crossLeg(view, pair.listener, pair.source);

  int count = 0, clearCount = 0;
  Bands through;
  bool isUniform = true;
  for (; count < kBeamRays && (count != kRimRays || !isUniform); ++count) {
    const double radius = std::sqrt(1 - (count + 0.5) / kBeamRays), angle = 2 * kPi * count * kGoldenShare;
    const Vec3 offset = (side * std::cos(angle) + up * std::sin(angle)) * radius;
    const Crossing leg =
        crossLeg(view, stepAside(view, pair.listener, offset * pair.listenerRadius, pair.listenerClearance),
                 stepAside(view, pair.source, offset * pair.sourceRadius, pair.sourceClearance));
    isUniform &=
        leg.isClear == centre.isClear && std::abs(leg.energy.mid - centre.energy.mid) <= 0.2f * centre.energy.mid;
    if (leg.isClear) {
      ++clearCount;
    } else {
      through = through + amplitudeOf(leg.energy);
    }
  }
  cover[layout::Cover::centreIsClear] = centre.isClear;
  cover[layout::Cover::clearShare] = static_cast<double>(clearCount) / count;
  (through * (1.0 / count)).write(&cover[layout::Cover::throughGain]);
}

}  // namespace earshot::rays
