// Collects the segments that pass a source's detector, and connects early scatter points to the source.
#include "propagation/reverb/gather.h"

#include <bit>
#include <numeric>

#include "propagation/direct/transmission.h"
#include "propagation/reverb/batch_scan.h"
#include "propagation/reverb/source_room.h"
#include "propagation/systematic_sampler.h"

namespace earshot::rays {
namespace {

// For each source and batch, these go to scatter points by their energy, and each stratum gets the second number more,
// so that a faint echo is as steady as a near one. Chosen by hand. More steady the scattered sound, at a cast each.
constexpr double kShadowRays = 32, kShadowRaysPerStratum = 2;
// A stratum with less of the scattered energy than this (−80 dB) is left out. Chosen by hand: a cliff at 2 km has more.
constexpr double kFaintestStratum = 1e-8;
// A source counts as at least this far above a scatter point's plane, and the points under it are blurred by this share
// of their path length, since rays thin out as they go. Both were chosen by hand. Less is noisier for a source on the
// ground; more blurs what is near it.
constexpr float kMinHeightMetres = 0.2f, kBlurPerMetre = 0.05f;
// The detector's radius is at most this share of the path length by which a sound is late. Chosen by hand. More finds
// far reflections with fewer rays, and blurs their shadows.
constexpr float kRadiusPerLateMetre = 0.2f;
// A span's passages are picked by their share of its energy, each octave alike, from this many times as many. Chosen by
// hand. Fewer miss the rare strong ray, and count it many times when they do not.
constexpr double kWeighedPerTaken = 5;
// Scatter points are stored as floats, so their rays start above that rounding.
constexpr double kLiftMetres = 1e-3;

// A passage that stands for `scale` of its kind.
struct Pick {
  Passage passage;
  int span;
  float scale = 1, importance = 0;
};

class Gatherer {
 public:
  Gatherer(const World& world, const RayBatch& batch, const SourceListenerPair& pair, EchogramAverage& average)
      : view_(pair.viewOf(world)),
        batch_(batch),
        pair_(pair),
        source_(pair.source - batch.origin),
        straightMetres_(length(source_)),
        hasCone_(pair.coneGain.low != 1 || pair.coneGain.mid != 1 || pair.coneGain.high != 1),
        phase_(fraction(static_cast<double>(batch.castCount + batch.scatterPaths.size()) * kGoldenFraction)),
        average_(average) {}

  void detect(const GatherOptions& options) {
    const GrowingSphere sphere{source_,
                               static_cast<float>(straightMetres_),
                               kRadiusPerLateMetre,
                               static_cast<float>(options.sourceRoom[layout::SourceRoom::detectorRadius]),
                               static_cast<float>(options.sourceRoom[layout::SourceRoom::widestDetectorRadius]),
                               static_cast<float>(average_.firstSecondsTaken() * pair_.speedOfSound)};
    if (!(sphere.smallestRadius > 0)) return;
    std::vector<Passage> found;
    EARSHOT_FOR_THIS_CPU(scanFunctions).segmentsInSphere(batch_.segments, sphere, found);

    std::vector<Pick> picks;
    picks.reserve(found.size());
    for (const Passage& passage : found) {
      if (const int span = spanOf(passage.lateMetres); average_.takes(span)) picks.push_back({passage, span});
    }
    // Reading a path's energy is a cache miss, so a crowd of passages is first thinned blindly.
    thin(picks, kWeighedPerTaken * options.passagesPerSpan, [](const Pick&) { return 1.f; });
    std::array<Octaves, EchogramAverage::kSpans> perEnergy;
    const auto energyOf = [&](const Pick& pick) -> const Octaves& {
      return batch_.segmentPaths[pick.passage.segment].energy;
    };
    for (const Pick& pick : picks) perEnergy[pick.span] = perEnergy[pick.span] + energyOf(pick);
    for (Octaves& sums : perEnergy) sums = sums.map([](float sum) { return sum > 1e-30f ? 1 / sum : 0; });
    thin(picks, options.passagesPerSpan,
         [&](const Pick& pick) { return (energyOf(pick) * perEnergy[pick.span]).sum(); });

    for (const Pick& pick : picks) {
      const float growth = std::clamp(kRadiusPerLateMetre * pick.passage.lateMetres / sphere.smallestRadius, 1.f, 1e6f);
      const int doublings = static_cast<int>(std::bit_width(static_cast<unsigned>(growth))) - 1;
      detectPassage(options, pick, std::min(doublings, layout::SourceRoom::detectorCount - 1));
    }
  }

  // Casts a few shadow rays to each stratum, to points picked in proportion to the energy that they would bring.
  void connectScatterPoints() {
    const RayColumns& points = batch_.scatterPoints;
    ScatterEnergies energies(points.x.size());
    EARSHOT_FOR_THIS_CPU(scanFunctions).lambertEnergies(points, source_, kMinHeightMetres, kBlurPerMetre, energies);
    const auto runs = energies.ofRuns.begin();
    const double total = std::accumulate(runs, energies.ofRuns.end(), 0.0);
    if (!(total > 1e-30)) return;

    size_t firstRun = 0;
    for (const size_t endRun : batch_.stratumEndRuns) {
      size_t run = std::exchange(firstRun, endRun);
      const double energy = std::accumulate(runs + run, runs + endRun, 0.0);
      if (energy < kFaintestStratum * total) continue;
      SystematicSampler sampler(energy, std::round(kShadowRaysPerStratum + kShadowRays * energy / total), phase_);
      for (; run < endRun; ++run) {
        if (sampler.skip(runs[run])) continue;
        for (size_t index = run * RayBatch::kRun; index < (run + 1) * RayBatch::kRun; ++index) {
          const double picked = sampler.pick(energies.ofPoints[index]);
          if (picked != 0) connectPoint(index, picked / points.extent[index]);
        }
      }
    }
  }

  int count = 0;

 private:
  // Leaves at most `most` of each span, by systematic sampling in proportion to their importance.
  template <typename Importance>
  void thin(std::vector<Pick>& picks, double most, const Importance& importanceOf) const {
    std::array<double, EchogramAverage::kSpans> counts{}, totals{}, sinceTaken;
    for (Pick& pick : picks) {
      ++counts[pick.span];
      totals[pick.span] += pick.importance = importanceOf(pick);
    }
    for (double& total : totals) total = total > 0 ? most / total : 0;
    sinceTaken.fill(fraction(phase_ + most * kGoldenFraction));
    auto kept = picks.begin();
    for (Pick& pick : picks) {
      const double chance = counts[pick.span] > most ? std::min(1.0, pick.importance * totals[pick.span]) : 1;
      if (!((sinceTaken[pick.span] += chance) >= 1)) continue;
      sinceTaken[pick.span] -= 1;
      pick.scale /= static_cast<float>(chance);
      *kept++ = pick;
    }
    picks.erase(kept, picks.end());
  }

  int spanOf(double lateMetres) const { return EchogramAverage::spanAt(lateMetres / pair_.speedOfSound); }

  // The track-length estimator, over the part of the sphere that the source can see.
  void detectPassage(const GatherOptions& options, const Pick& pick, int detector) {
    const int32_t index = pick.passage.segment;
    const double radius = detectorRadius(options.sourceRoom, detector),
                 volume = options.sourceRoom[layout::SourceRoom::detectorVolumes + detector];
    const Vec3 offset = source_ - batch_.segments.point(index), heading = batch_.segments.heading(index);
    const double along = dot(offset, heading);
    const double half = std::sqrt(std::max(0.0, radius * radius - dot(offset, offset) + along * along));
    const double from = std::max(along - half, 0.0), to = std::min<double>(along + half, batch_.segments.extent[index]);
    if (to - from < 2 * kLiftMetres || !(volume > 0)) return;
    const PathState& path = batch_.segmentPaths[index];
    if (path.chainKey && options.tapChains.contains(path.chainKey)) return;
    const double sampled = from + kLiftMetres + (to - from - 2 * kLiftMetres) * fraction(index * kGoldenFraction);
    const Vec3 toSample = heading * sampled - offset;
    if (length(toSample) > pair_.sourceClearance &&
        view_.isBlocked(Ray::between(pair_.source, pair_.source + toSample)))
      return;
    add(path, pick.span, pick.passage.lateMetres, -heading, path.energy * (pick.scale * (to - from) / volume));
  }

  void connectPoint(size_t index, double scale) {
    const RayColumns& points = batch_.scatterPoints;
    const Vec3 point = batch_.origin + points.point(index) + points.heading(index) * kLiftMetres;
    const double lateMetres = points.pathMetres[index] + distance(point, pair_.source) - straightMetres_;
    const int span = spanOf(lateMetres);
    if (!average_.takes(span)) return;
    const Transmission transmission = transmissionBetween(view_, point, pair_.source);
    const PathState& path = batch_.scatterPaths[index];
    const Octaves energy = path.energy * scale;
    add(path, span, lateMetres, normalized(point - pair_.source),
        transmission.isClear ? energy : energy * Octaves::fromLevels(transmission.energy));
  }

  // `departure` is the direction in which the sound leaves the source.
  void add(const PathState& path, int span, double lateMetres, const Vec3& departure, Octaves energy) {
    if (hasCone_) {
      const Octaves gain = Octaves::from(pair_.coneGainTowards(departure));
      energy = energy * gain * gain;
    }
    average_.add(span, path.startDirection, lateMetres / pair_.speedOfSound,
                 afterAir(energy, batch_.airPerMetre, straightMetres_ + lateMetres),
                 batch_.startDirections[path.startDirection]);
    ++count;
  }

  WorldView view_;
  const RayBatch& batch_;
  const SourceListenerPair& pair_;
  Vec3 source_;
  double straightMetres_;
  bool hasCone_;
  // From 0 up to 1, and different for each batch.
  double phase_;
  EchogramAverage& average_;
};

}  // namespace

int gatherEchogram(const World& world, const RayBatch& batch, const SourceListenerPair& pair,
                   const GatherOptions& options, EchogramAverage& average) {
  Gatherer gatherer(world, batch, pair, average);
  gatherer.detect(options);
  gatherer.connectScatterPoints();
  average.finish();
  return gatherer.count;
}

}  // namespace earshot::rays
