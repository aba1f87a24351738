// Measures the space round one end of a query.
#include "propagation/routes/endpoint.h"

#include "geometry/fixed_fan.h"

namespace earshot::rays {
namespace {

// Each ray's length is clamped to this range. Both were chosen by hand. A wider range lets a few rays sway the means.
constexpr double kMinReachMetres = 0.01, kMaxReachMetres = 50;
// The detector's radius is this share of the reach that a fifth of the fan exceeds. Chosen by hand. More moves
// its centroid further from walls, which is steadier, and blurs the level more.
constexpr double kRadiusPerReach = 0.55;
// The limits of that radius. They are those of a playing sound's detector.
constexpr double kSmallestRadiusMetres = 0.25, kLargestRadiusMetres = 2;

using Fan = FixedFan<Endpoint::kRays>;

}  // namespace

const Vec3& Endpoint::direction(int index) { return Fan::direction(index); }

Endpoint::Endpoint(const WorldView& view, const Vec3& at) : point(at) {
  std::array<double, kRays> reaches;
  double product = 1;
  for (int index = 0; index < kRays; ++index) {
    hits[index] = view.closest({at, direction(index)});
    reaches[index] = std::clamp(hits[index].metres, kMinReachMetres, kMaxReachMetres);
    product *= reaches[index];
    if (!hits[index]) escapeShare += 1.0 / kRays;
  }
  reachMetres = std::pow(product, 1.0 / kRays);
  const auto longer = reaches.begin() + kRays * 4 / 5;
  std::ranges::nth_element(reaches, longer);
  detectorRadius = std::clamp(kRadiusPerReach * *longer, kSmallestRadiusMetres, kLargestRadiusMetres);
  Vec3 moment;
  for (int index = 0; index < kRays; ++index) {
    const double reach = std::clamp(hits[index].metres, kMinReachMetres, kMaxReachMetres);
    const double inside = std::min(reach, detectorRadius);
    volume += Fan::coneVolume(reach);
    detectorVolume += Fan::coneVolume(inside);
    // A cone's centroid lies three quarters of the way along it.
    moment = moment + direction(index) * (0.75 * inside * Fan::coneVolume(inside));
  }
  const Vec3 centroid = at + moment * (1 / detectorVolume);
  detectorCentroid = view.isBlocked(Ray::between(at, centroid)) ? at : centroid;
}

}  // namespace earshot::rays
