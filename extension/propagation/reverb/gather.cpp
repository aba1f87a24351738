// Collects the segments that pass a source's detector, and connects early scatter points to the source.
#include "propagation/reverb/gather.h"

#include <numeric>

#include "propagation/direct/transmission.h"
#include "propagation/reverb/batch_scan.h"
#include "propagation/reverb/echogram.h"
#include "propagation/systematic_sampler.h"

namespace earshot::rays {
namespace {

// For each source and batch. Chosen by hand. More steady the early scattered sound, at a cast each.
constexpr int kShadowRays = 48;
// A source counts as at least this far above a scatter point's plane. Chosen by hand. Less is noisier for a source on
// the ground; more blurs what is near it.
constexpr double kMinHeightMetres = 0.2;
// Far from the listener its rays are sparse, so that height grows by this for each metre of distance. Chosen by hand.
// It trades the same.
constexpr double kMinHeightPerMetre = 0.02;
// Scatter points are stored as floats, so their rays start above that rounding.
constexpr double kLiftMetres = 1e-3;

class Gatherer {
 public:
  Gatherer(const World& world, const RayBatch& batch, const SourceListenerPair& pair, double share,
           std::span<double> echogram)
      : view_(pair.viewOf(world)),
        batch_(batch),
        pair_(pair),
        source_(pair.source - batch.origin),
        share_(share),
        echogram_(echogram) {}

  // The track-length estimator, over the part of the sphere that the source can see.
  void detect(const GatherOptions& options) {
    const double radius = options.sourceRoom[layout::SourceRoom::detectorRadius],
                 volume = options.sourceRoom[layout::SourceRoom::detectorVolume];
    if (!(volume > 0)) return;
    std::vector<int32_t> found;
    EARSHOT_FOR_THIS_CPU(scanFunctions).segmentsInSphere(batch_.segments, source_, static_cast<float>(radius), found);
    for (const int32_t index : found) {
      const PathState& path = batch_.segmentPaths[index];
      if (path.chainKey && options.tapChains.contains(path.chainKey)) continue;
      const Vec3 offset = source_ - batch_.segments.point(index), heading = batch_.segments.heading(index);
      const double along = dot(offset, heading);
      const double half = std::sqrt(std::max(0.0, radius * radius - dot(offset, offset) + along * along));
      const double from = std::max(along - half, 0.0),
                   to = std::min<double>(along + half, batch_.segments.extent[index]);
      if (to - from < 2 * kLiftMetres) continue;
      const double sampled = from + kLiftMetres + (to - from - 2 * kLiftMetres) * fraction(index * kGoldenFraction);
      const Vec3 toSample = heading * sampled - offset;
      if (length(toSample) > pair_.sourceClearance &&
          view_.isBlocked(Ray::between(pair_.source, pair_.source + toSample)))
        continue;
      add(path, std::max(along, 0.0), Bands::all(static_cast<float>((to - from) / volume)));
    }
  }

  // Casts a few shadow rays, to scatter points picked in proportion to the energy that they would bring.
  void connectScatterPoints() {
    const RayColumns& points = batch_.scatterPoints;
    ScatterEnergies energies(points.x.size());
    const double minHeight = std::max(kMinHeightMetres, kMinHeightPerMetre * length(source_));
    EARSHOT_FOR_THIS_CPU(scanFunctions).lambertEnergies(points, source_, static_cast<float>(minHeight), energies);
    const double total = std::accumulate(energies.ofRuns.begin(), energies.ofRuns.end(), 0.0);
    if (!(total > 1e-30)) return;

    const double phase = fraction(static_cast<double>(batch_.castCount + points.x.size()) * kGoldenFraction);
    SystematicSampler sampler(total, kShadowRays, phase);
    for (size_t run = 0; run < energies.ofRuns.size(); ++run) {
      if (sampler.skip(energies.ofRuns[run])) continue;
      const size_t first = run * ScatterEnergies::kRun, end = std::min(first + ScatterEnergies::kRun, points.x.size());
      for (size_t index = first; index < end; ++index) {
        const double picked = sampler.pick(energies.ofPoints[index]);
        if (picked != 0) connectPoint(index, picked / points.extent[index]);
      }
    }
  }

  int count = 0;

 private:
  void connectPoint(size_t index, double scale) {
    const RayColumns& points = batch_.scatterPoints;
    const Vec3 point = batch_.origin + points.point(index) + points.heading(index) * kLiftMetres;
    add(batch_.scatterPaths[index], distance(point, pair_.source),
        transmissionBetween(view_, point, pair_.source).energy * scale);
  }

  void add(const PathState& path, double moreMetres, const Bands& scale) {
    const Bands energy = path.energy * scale * airTransmission(pair_.airPerMetre, path.metres + moreMetres) * share_;
    const double lateMetres = path.metres + moreMetres - length(source_);
    deposit(echogram_, lateMetres / pair_.speedOfSound, Octaves::from(energy), batch_.startDirections[path.startDirection]);
    ++count;
  }

  WorldView view_;
  const RayBatch& batch_;
  const SourceListenerPair& pair_;
  Vec3 source_;
  double share_;
  std::span<double> echogram_;
};

}  // namespace

int gatherEchogram(const World& world, const RayBatch& batch, const SourceListenerPair& pair,
                   const GatherOptions& options, std::span<double> echogram) {
  for (double& value : echogram) value = std::abs(value) > 1e-40 ? value * (1 - options.share) : 0;
  Gatherer gatherer(world, batch, pair, options.share, echogram);
  gatherer.detect(options);
  gatherer.connectScatterPoints();
  return gatherer.count;
}

}  // namespace earshot::rays
