#include "propagation/queries/endpoint.h"

#include "geometry/sampling.h"

namespace earshot::rays {
namespace {

constexpr double kLeastReachMetres = 0.01, kMostReachMetres = 50;
// The detector's radius is this share of the reach that a fifth of the fan exceeds.
constexpr double kRadiusPerReach = 0.55;
constexpr double kSmallestRadiusMetres = 0.25, kLargestRadiusMetres = 2.5;

double coneVolume(double metres) { return 4 * kPi / 3 / Endpoint::kRays * metres * metres * metres; }

}  // namespace

const Vec3& Endpoint::direction(int index) {
  static const auto fan = [] {
    const Transform askew = Random(1).rotation();
    std::array<Vec3, kRays> directions;
    for (int ray = 0; ray < kRays; ++ray) directions[ray] = askew.turn(fanDirection(ray, kRays));
    return directions;
  }();
  return fan[index];
}

Endpoint::Endpoint(const View& view, const Vec3& at) : point(at) {
  std::array<double, kRays> reaches;
  double product = 1;
  for (int index = 0; index < kRays; ++index) {
    hits[index] = view.closest({at, direction(index)});
    reaches[index] = std::clamp(hits[index].metres, kLeastReachMetres, kMostReachMetres);
    product *= reaches[index];
    if (!hits[index]) escapeShare += 1.0 / kRays;
  }
  reachMetres = std::pow(product, 1.0 / kRays);
  const auto longer = reaches.begin() + kRays * 4 / 5;
  std::ranges::nth_element(reaches, longer);
  detectorRadius = std::clamp(kRadiusPerReach * *longer, kSmallestRadiusMetres, kLargestRadiusMetres);
  for (const double reach : reaches) {
    volume += coneVolume(reach);
    detectorVolume += coneVolume(std::min(reach, detectorRadius));
  }
}

}  // namespace earshot::rays
