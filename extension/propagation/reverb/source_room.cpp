#include "propagation/reverb/source_room.h"

#include "geometry/sampling.h"
#include "layouts.h"
#include "propagation/direct/transmission.h"
#include "propagation/reverb/room_estimate.h"

namespace earshot::rays {
namespace {

constexpr int kRays = 96;
// A larger detector has less noise, and blurs the field over more of the room.
constexpr double kRadiusPerMedianReach = 0.42;
constexpr double kSmallestRadiusMetres = 0.25;
constexpr double kLargestRadiusMetres = 2;
// Half of what the corner of a room leaves. Fewer are a crack in a small space.
constexpr int kFewestFarRays = kRays / 16;

const std::array<Vec3, kRays>& fan() {
  static const auto directions = [] {
    const Transform askew = Random(1).rotation();
    std::array<Vec3, kRays> turned;
    for (int index = 0; index < kRays; ++index) turned[index] = askew.turn(fanDirection(index, kRays));
    return turned;
  }();
  return directions;
}

double coneVolume(double metres) { return 4 * kPi / 3 / kRays * metres * metres * metres; }

// Rays that end on a surface beside the source are left out, or a footstep in a hall would have a cupboard's detector.
double detectorRadius(std::array<double, kRays> reaches) {
  const auto far = std::ranges::partition(
      reaches, [](double metres) { return kRadiusPerMedianReach * metres < kSmallestRadiusMetres; });
  if (std::ssize(far) < kFewestFarRays) return kSmallestRadiusMetres;
  const auto median = far.begin() + std::ssize(far) / 2;
  std::ranges::nth_element(far, median);
  return std::min(kRadiusPerMedianReach * *median, kLargestRadiusMetres);
}

// The listener's rays bounce off the body that carries the source, so the detector begins at its skin.
double reachOfCarrier(const World& world, const Pair& pair, const Ray& ray) {
  std::array<Hit, 8> hits;
  double metres = 0;
  for (const Hit& hit : std::span(hits).first(std::min(View{world}.allHits(ray, hits), hits.size()))) {
    const bool leavesIt = !pair.viewOf(world).sees(hit.part()) && dot(hit.outwards(), ray.direction) > 0;
    if (leavesIt && hit.triangle->fill != Fill::sheet) metres = std::max(metres, hit.metres);
  }
  return metres;
}

Bands reverberantEnergy(const View& view, const Pair& pair, std::span<const Hit> firstHits, int bounces) {
  Reverberation reverberation(kRays * (bounces + 1));
  for (int index = 0; index < kRays; ++index) {
    // A seed for each ray, so that one which escapes changes no other.
    Random random(index);
    Ray ray{pair.source, fan()[index]};
    Hit hit = firstHits[index];
    for (int leg = 0;; ++leg) {
      if (!hit) {
        reverberation.addEscape(leg);
        break;
      }
      reverberation.addLeg(leg, hit.metres, hit.part().reflectance * throughAir(pair.airPerMetre, hit.metres));
      if (leg == bounces) break;
      ray = {justBefore(ray, hit.metres), random.scattered(hit.normalFacing(ray.direction))};
      hit = view.closest(ray);
    }
  }
  return reverberation.energy();
}

}  // namespace

void surveySource(const World& world, const Pair& pair, int bounces, std::span<double> survey) {
  const View view = pair.viewOf(world);
  const bool isCarried = pair.ignoredBody || !pair.ignoredParts.empty();
  std::array<Hit, kRays> hits;
  std::array<double, kRays> reaches, skins{};
  for (int index = 0; index < kRays; ++index) {
    hits[index] = view.closest({pair.source, fan()[index]});
    reaches[index] = hits[index].metres;
    if (isCarried) skins[index] = reachOfCarrier(world, pair, {pair.source, fan()[index], hits[index].metres});
  }
  const double radius = detectorRadius(reaches) + std::ranges::max(skins) / 2;
  double volume = 0;
  for (int index = 0; index < kRays; ++index) {
    volume += std::max(0.0, coneVolume(std::min(radius, hits[index].metres)) - coneVolume(skins[index]));
  }
  survey[layout::Survey::detectorRadius] = radius;
  survey[layout::Survey::detectorVolume] = volume;
  if (bounces == 0) return;
  (isBuried(view, pair.source) ? Bands{} : reverberantEnergy(view, pair, hits, bounces))
      .write(&survey[layout::Survey::reverberantEnergy]);
}

}  // namespace earshot::rays
