#include "rays/survey.h"

#include "layouts.h"
#include "rays/crossing.h"
#include "rays/sampling.h"

namespace earshot::rays {
namespace {

constexpr int kRays = 96;
// A larger detector has less noise, and blurs the field over more of the room.
constexpr double kRadiusPerMedianReach = 0.42;
constexpr double kSmallestRadiusMetres = 0.25;
constexpr double kLargestRadiusMetres = 2;
constexpr float kMostKeptPerBounce = 0.995f;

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

// The listener's rays bounce off the body that carries the source, so the detector begins at its skin.
double reachOfCarrier(const World& world, const Pair& pair, const Ray& ray) {
  std::array<Hit, 8> hits;
  double metres = 0;
  for (const Hit& hit : std::span(hits).first(std::min(View{world}.allHits(ray, hits), hits.size()))) {
    const bool leavesIt = hit.part().body == pair.ignoredBody && dot(hit.outwards(), ray.direction) > 0;
    if (leavesIt && hit.triangle->fill != Fill::sheet) metres = std::max(metres, hit.metres);
  }
  return metres;
}

// Energy density is track length over volume. Bounces beyond the traced ones are a geometric series.
Bands reverberantEnergy(const View& view, const Pair& pair, std::span<const Hit> firstHits, int bounces) {
  Random random(2);
  double volume = 0;
  Bands track, firstEnergy, lastEnergy;
  for (int index = 0; index < kRays; ++index) {
    Hit hit = firstHits[index];
    if (!hit) continue;
    volume += coneVolume(hit.metres);
    Ray ray{pair.source, fan()[index]};
    Bands energy = hit.part().reflectance;
    firstEnergy = firstEnergy + energy;
    for (int bounce = 0; bounce < bounces && hit; ++bounce) {
      ray = {justBefore(ray, hit.metres), random.scattered(hit.normalFacing(ray.direction))};
      hit = view.closest(ray);
      if (!hit) break;
      track = track + energy * hit.metres;
      energy = energy * hit.part().reflectance * throughAir(pair.airPerMetre, hit.metres);
    }
    if (hit) lastEnergy = lastEnergy + energy;
  }
  if (!(volume > 0)) return {};
  const Bands kept = lastEnergy * firstEnergy.map([](float energy) { return energy > 0 ? 1 / energy : 0; });
  const float mostKept = std::pow(kMostKeptPerBounce, static_cast<float>(bounces));
  return track * kept.map([&](float share) { return 1 / (1 - std::min(share, mostKept)); }) *
         (4 * kPi / kRays / volume);
}

}  // namespace

void surveySource(const World& world, const Pair& pair, int bounces, std::span<double> survey) {
  const View view = pair.viewOf(world);
  std::array<Hit, kRays> hits;
  std::array<double, kRays> reaches, skins{};
  for (int index = 0; index < kRays; ++index) {
    hits[index] = view.closest({pair.source, fan()[index]});
    reaches[index] = hits[index].metres;
    if (pair.ignoredBody) skins[index] = reachOfCarrier(world, pair, {pair.source, fan()[index], hits[index].metres});
  }
  std::ranges::nth_element(reaches, reaches.begin() + kRays / 2);
  const double radius =
      std::clamp(kRadiusPerMedianReach * reaches[kRays / 2], kSmallestRadiusMetres, kLargestRadiusMetres) +
      std::ranges::max(skins) / 2;
  double volume = 0;
  for (int index = 0; index < kRays; ++index) {
    volume += std::max(0.0, coneVolume(std::min(radius, hits[index].metres)) - coneVolume(skins[index]));
  }
  survey[layout::Survey::detectorRadius] = radius;
  survey[layout::Survey::detectorVolume] = volume;
  if (bounces == 0) return;
  (isBuried(world, pair.source, pair.ignoredBody) ? Bands{} : reverberantEnergy(view, pair, hits, bounces))
      .write(&survey[layout::Survey::reverberantEnergy]);
}

}  // namespace earshot::rays
