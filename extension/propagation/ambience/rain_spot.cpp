// Checks whether rain reaches either side of the face that a ray hits.
#include "propagation/ambience/rain_spot.h"

#include "layouts.h"

namespace earshot::rays {
namespace {

// Wind carries rain this far sideways for each metre that it falls. Chosen by hand. More wets panes that are further
// under the eaves.
constexpr double kRainSlant = 0.35;
// A rain spot is this far off its face. Chosen by hand. Less risks landing inside the face.
constexpr double kStandOffMetres = 0.03;

bool isRainedOn(const RayCaster& caster, const Vec3& point, const Vec3& outwards) {
  const Vec3 upwind = normalized(Vec3{kRainSlant * outwards.x, 1, kRainSlant * outwards.z});
  return dot(upwind, outwards) > 0 && !caster.isBuried(point, 0) && !caster.closest({point, upwind}, 0);
}

}  // namespace

bool findRainSpot(const RayCaster& caster, std::span<double> spot) {
  namespace At = layout::RainSpot;
  const Ray ray{Vec3::read(&spot[At::listener]), Vec3::read(&spot[At::direction]), spot[At::reachMetres]};
  const SurfaceHit hit = caster.closest(ray, 0);
  if (!hit || hit.normal.y > kRoofSine) return false;
  const Ray inwards{ray.at(hit.metres) + hit.normal * kStandOffMetres, -hit.normal, kThickestRoofMetres};
  const std::optional<Wall> wall = caster.firstWall(inwards);
  if (!wall) return false;
  inwards.origin.write(&spot[At::point]);
  wall->energy.write(&spot[At::transmitted]);
  return isRainedOn(caster, inwards.at(wall->exitMetres + kStandOffMetres), -hit.normal) ||
         isRainedOn(caster, inwards.origin, hit.normal);
}

}  // namespace earshot::rays
