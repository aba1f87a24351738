// Casts the fan from a source. The probe feeds the same RoomEstimate, from its own rays.
#include "propagation/reverb/source_room.h"

#include "geometry/fixed_fan.h"
#include "geometry/sampling.h"
#include "propagation/direct/transmission.h"
#include "propagation/reverb/room_estimate.h"

namespace earshot::rays {
namespace {

namespace At = layout::SourceRoom;

// Chosen by hand. More give a steadier estimate, at a cast each for every bounce.
constexpr int kRays = 96;
// The detector's radius as a share of the fan's median length, and its limits. All were chosen by hand. A larger
// detector has less noise, and blurs the reverb over more of the room.
constexpr double kRadiusPerMedianReach = 0.42;
constexpr double kSmallestRadiusMetres = 0.25;
constexpr double kLargestRadiusMetres = 2;
// The same share for late sound, which is more even, and has no limit in the open.
constexpr double kWidestRadiusPerMedianReach = 0.7;
// On open ground half of the rays end nearby, so that the median says nothing. There the late detector follows the
// length that this many rays exceed, which is more than the sky of a street lets out. Chosen by hand. Fewer blur a
// street with the air above it.
constexpr int kOpenRays = kRays * 3 / 8;
// The detector grows only if this many rays go far: half of what the corner of a room leaves. Fewer are a crack in a
// small space.
constexpr int kMinFarRays = kRays / 16;

using Fan = FixedFan<kRays>;

// Rays that end on a surface beside the source are left out, or a footstep in a hall would have a cupboard's detector.
// This detector gathers the reverb. The one of routes/endpoint.cpp only chooses the end that a query starts from.
double medianReach(std::array<double, kRays> reaches) {
  const auto far = std::ranges::partition(
      reaches, [](double metres) { return kRadiusPerMedianReach * metres < kSmallestRadiusMetres; });
  if (std::ssize(far) < kMinFarRays) return 0;
  const auto median = far.begin() + std::ssize(far) / 2;
  std::ranges::nth_element(far, median);
  return *median;
}

double openReach(std::array<double, kRays> reaches) {
  std::ranges::nth_element(reaches, reaches.end() - kOpenRays);
  return reaches[kRays - kOpenRays];
}

// The listener's rays bounce off the body that carries the source, so the detector begins at that body's surface.
double reachOfCarrier(const World& world, const SourceListenerPair& pair, const Ray& ray) {
  std::array<Hit, 8> hits;
  double metres = 0;
  for (const Hit& hit : std::span(hits).first(std::min(WorldView{world}.allHits(ray, hits), hits.size()))) {
    const bool leavesIt = !pair.viewOf(world).sees(hit.part()) && dot(hit.outwards(), ray.direction) > 0;
    if (leavesIt && hit.triangle->solidity != Solidity::sheet) metres = std::max(metres, hit.metres);
  }
  return metres;
}

Bands reverberantEnergy(const WorldView& view, const SourceListenerPair& pair, std::span<const Hit> firstHits,
                        int bounces) {
  RoomEstimate estimate(kRays * (bounces + 1));
  for (int index = 0; index < kRays; ++index) {
    // A seed for each ray, so that one which escapes changes no other.
    Random random(index);
    Ray ray{pair.source, Fan::direction(index)};
    Hit hit = firstHits[index];
    for (int segment = 0;; ++segment) {
      if (!hit) {
        estimate.addEscape(segment);
        break;
      }
      estimate.addSegment(segment, hit.metres, hit.part().reflectance * airTransmission(pair.airPerMetre, hit.metres));
      if (segment == bounces) break;
      ray = {justBefore(ray, hit.metres), random.lambertDirection(hit.normalFacing(ray.direction))};
      hit = view.closest(ray);
    }
  }
  return estimate.energy();
}

}  // namespace

void estimateSourceRoom(const World& world, const SourceListenerPair& pair, int bounces, std::span<double> sourceRoom) {
  const WorldView view = pair.viewOf(world);
  const bool isCarried = pair.ignoredBody || !pair.ignoredParts.empty();
  std::array<Hit, kRays> hits;
  std::array<double, kRays> reaches, carrierMetres{};
  for (int index = 0; index < kRays; ++index) {
    hits[index] = view.closest({pair.source, Fan::direction(index)});
    reaches[index] = hits[index].metres;
    if (isCarried)
      carrierMetres[index] = reachOfCarrier(world, pair, {pair.source, Fan::direction(index), hits[index].metres});
  }
  const double median = medianReach(reaches), carrier = std::ranges::max(carrierMetres) / 2;
  const double smallest =
      std::clamp(kRadiusPerMedianReach * median, kSmallestRadiusMetres, kLargestRadiusMetres) + carrier;
  const double wide = std::max(kWidestRadiusPerMedianReach * median, kRadiusPerMedianReach * openReach(reaches));
  const double widest = std::clamp(wide + carrier, smallest, smallest * (1 << (At::detectorCount - 1)));
  sourceRoom[At::detectorRadius] = smallest;
  sourceRoom[At::widestDetectorRadius] = widest;
  for (int detector = 0; detector < At::detectorCount; ++detector) {
    const double radius = detectorRadius(sourceRoom, detector);
    double volume = 0;
    for (int index = 0; index < kRays; ++index)
      volume +=
          std::max(0.0, Fan::coneVolume(std::min(radius, reaches[index])) - Fan::coneVolume(carrierMetres[index]));
    sourceRoom[At::detectorVolumes + detector] = volume;
  }
  if (bounces == 0) return;
  (isBuried(view, pair.source) ? Bands{} : reverberantEnergy(view, pair, hits, bounces))
      .write(&sourceRoom[At::reverberantEnergy]);
}

}  // namespace earshot::rays
