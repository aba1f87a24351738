// Measures the space round one end of a query.
#include "propagation/queries/endpoint.h"

#include "geometry/sampling.h"

namespace earshot::rays {
namespace {

// Each ray's length is clamped to this range. Both were chosen by hand. A wider range lets a few rays sway the means.
constexpr double kMinReachMetres = 0.01, kMaxReachMetres = 50;
// The detector's radius is this share of the reach that a fifth of the fan exceeds. It only serves to choose the end at
// which tracing starts. Chosen by hand. More looks at a wider neighbourhood.
constexpr double kRadiusPerReach = 0.55;
// The limits of that radius. Both were chosen by hand, and affect only that choice.
constexpr double kSmallestRadiusMetres = 0.25, kLargestRadiusMetres = 2.5;

double coneVolume(double metres) { return 4 * kPi / 3 / Endpoint::kRays * metres * metres * metres; }

}  // namespace

const Vec3& Endpoint::direction(int index) {
  static const auto fan = [] {
    const Transform rotation = Random(1).rotation();
    std::array<Vec3, kRays> directions;
    for (int ray = 0; ray < kRays; ++ray) directions[ray] = rotation.applyBasis(fanDirection(ray, kRays));
    return directions;
  }();
  return fan[index];
}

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
  for (const double reach : reaches) {
    volume += coneVolume(reach);
    detectorVolume += coneVolume(std::min(reach, detectorRadius));
  }
}

}  // namespace earshot::rays
