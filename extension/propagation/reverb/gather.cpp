#include "propagation/reverb/gather.h"

#include <numeric>

#include "propagation/direct/transmission.h"
#include "propagation/reverb/batch_scan.h"
#include "propagation/reverb/echogram.h"

namespace earshot::rays {
namespace {

constexpr int kShadowRays = 48;
constexpr double kLeastHeightMetres = 0.2;
// Far from the listener its rays are sparse, so a source's foot is spread wider.
constexpr double kLeastHeightPerMetre = 0.02;
// Scatter points are stored as floats, so their rays start above that rounding.
constexpr double kLiftMetres = 1e-3;

class Gatherer {
 public:
  Gatherer(const World& world, const RayBatch& batch, const Pair& pair, double share, std::span<double> echogram)
      : view_(pair.viewOf(world)),
        batch_(batch),
        pair_(pair),
        source_(pair.source - batch.origin),
        share_(share),
        echogram_(echogram) {}

  // The track-length estimator, over the part of the sphere that the source can see.
  void detect(const Gathering& gathering) {
    const double radius = gathering.survey[layout::Survey::detectorRadius],
                 volume = gathering.survey[layout::Survey::detectorVolume];
    if (!(volume > 0)) return;
    std::vector<int32_t> found;
    EARSHOT_FOR_THIS_CPU(scanner).segmentsInSphere(batch_.segments, source_, static_cast<float>(radius), found);
    for (const int32_t index : found) {
      const Passage& passage = batch_.segmentPassages[index];
      if (passage.chainKey && gathering.carried.contains(passage.chainKey)) continue;
      const Vec3 offset = source_ - batch_.segments.point(index), heading = batch_.segments.heading(index);
      const double along = dot(offset, heading);
      const double half = std::sqrt(std::max(0.0, radius * radius - dot(offset, offset) + along * along));
      const double from = std::max(along - half, 0.0),
                   to = std::min<double>(along + half, batch_.segments.extent[index]);
      if (to - from < 2 * kLiftMetres) continue;
      const double sampled = from + kLiftMetres + (to - from - 2 * kLiftMetres) * fraction(index * kGoldenShare);
      const Vec3 toSample = heading * sampled - offset;
      if (length(toSample) > pair_.sourceClearance &&
          view_.isBlocked(Ray::between(pair_.source, pair_.source + toSample)))
        continue;
      add(passage, std::max(along, 0.0), Bands::all(static_cast<float>((to - from) / volume)));
    }
  }

  // Casts a few rays, to scatter points picked by what they would give.
  void join() {
    const Columns& points = batch_.scatterPoints;
    Shares shares(points.x.size());
    const double leastHeight = std::max(kLeastHeightMetres, kLeastHeightPerMetre * length(source_));
    EARSHOT_FOR_THIS_CPU(scanner).lambertShares(points, source_, static_cast<float>(leastHeight), shares);
    const double total = std::accumulate(shares.ofRuns.begin(), shares.ofRuns.end(), 0.0);
    if (!(total > 1e-30)) return;

    const double step = total / kShadowRays;
    double owed = step * fraction(static_cast<double>(batch_.castCount + points.x.size()) * kGoldenShare);
    for (size_t run = 0; run < shares.ofRuns.size(); ++run) {
      if (owed + shares.ofRuns[run] < step) {
        owed += shares.ofRuns[run];
        continue;
      }
      const size_t first = run * Shares::kRun, end = std::min(first + Shares::kRun, points.x.size());
      for (size_t index = first; index < end; ++index) {
        owed += shares.ofPoints[index];
        if (owed < step || points.extent[index] == 0) continue;
        const double picks = std::floor(owed / step);
        owed -= picks * step;
        joinPoint(index, picks * step / points.extent[index]);
      }
    }
  }

  int count = 0;

 private:
  void joinPoint(size_t index, double scale) {
    const Columns& points = batch_.scatterPoints;
    const Vec3 point = batch_.origin + points.point(index) + points.heading(index) * kLiftMetres;
    add(batch_.scatterPassages[index], distance(point, pair_.source),
        crossLeg(view_, point, pair_.source).energy * scale);
  }

  void add(const Passage& passage, double moreMetres, const Bands& scale) {
    const Bands energy = passage.energy * scale * throughAir(pair_.airPerMetre, passage.metres + moreMetres) * share_;
    const double lateMetres = passage.metres + moreMetres - length(source_);
    deposit(echogram_, lateMetres / pair_.speedOfSound, energy, batch_.departures[passage.departure]);
    ++count;
  }

  View view_;
  const RayBatch& batch_;
  const Pair& pair_;
  Vec3 source_;
  double share_;
  std::span<double> echogram_;
};

}  // namespace

int gatherEchogram(const World& world, const RayBatch& batch, const Pair& pair, const Gathering& gathering,
                   std::span<double> echogram) {
  for (double& value : echogram) value = std::abs(value) > 1e-40 ? value * (1 - gathering.share) : 0;
  Gatherer gatherer(world, batch, pair, gathering.share, echogram);
  gatherer.detect(gathering);
  gatherer.join();
  return gatherer.count;
}

}  // namespace earshot::rays
