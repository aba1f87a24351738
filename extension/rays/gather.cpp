#include "rays/gather.h"

#include <numeric>

#include "rays/crossing.h"
#include "rays/echogram.h"
#include "rays/sampling.h"
#include "rays/scan.h"
#include "rays/survey.h"
#include "rays/tail_end.h"

namespace earshot::rays {
namespace {

constexpr int kShadowRays = 48;
constexpr double kLeastHeightMetres = 0.2;
// Far from the listener its rays are sparse, so a source's foot is spread wider.
constexpr double kLeastHeightPerMetre = 0.02;
// Scatter points are stored as floats, so their rays start above that rounding.
constexpr double kLiftMetres = 1e-3;
// Sound has to fly this many radii before it fills a wide detector evenly.
constexpr double kMixingRadii = 8;
// Where this many pass through it, further batches are not worth their time.
constexpr size_t kEnoughSegments = 100'000;
constexpr double kMeanChordPerRadius = 4.0 / 3;

std::vector<int32_t> segmentsNear(const RayBatch& batch, const Vec3& point, double radius) {
  std::vector<int32_t> found;
  EARSHOT_FOR_THIS_CPU(scanner).segmentsInSphere(batch.segments, point - batch.origin, static_cast<float>(radius),
                                                 found);
  return found;
}

class Gatherer {
 public:
  // With an `end`, it takes only what matters to that.
  Gatherer(const World& world, const RayBatch& batch, const Pair& pair, double share, std::span<double> echogram,
           const TailEnd* end = nullptr)
      : view_(pair.viewOf(world)),
        batch_(batch),
        pair_(pair),
        source_(pair.source - batch.origin),
        straightMetres_(length(source_)),
        share_(share),
        echogram_(echogram),
        end_(end),
        owed_(fraction(static_cast<double>(batch.castCount) * kGoldenShare)) {}

  // The track-length estimator, over the part of the sphere that the source can see.
  void detect(const Detector& detector, const ChainSet& carried) {
    const auto [radius, volume] = detector;
    if (!(volume > 0)) return;
    const std::vector<int32_t> found = segmentsNear(batch_, pair_.source, radius);
    const double usualScale = kMeanChordPerRadius * radius / volume;
    for (const int32_t index : found) {
      const Passage& passage = batch_.segmentPassages[index];
      const Vec3 offset = source_ - batch_.segments.point(index), heading = batch_.segments.heading(index);
      const double along = dot(offset, heading), moreMetres = std::max(along, 0.0);
      const double rays = standsFor(passage, moreMetres, usualScale);
      if (rays == 0 || (passage.chainKey && carried.contains(passage.chainKey))) continue;
      const double half = std::sqrt(std::max(0.0, radius * radius - dot(offset, offset) + along * along));
      const double from = std::max(along - half, 0.0),
                   to = std::min<double>(along + half, batch_.segments.extent[index]);
      if (to - from < 2 * kLiftMetres) continue;
      const double sampled = from + kLiftMetres + (to - from - 2 * kLiftMetres) * fraction(index * kGoldenShare);
      const Vec3 toSample = heading * sampled - offset;
      if (length(toSample) > pair_.sourceClearance &&
          view_.isBlocked(Ray::between(pair_.source, pair_.source + toSample)))
        continue;
      add(passage, moreMetres, Bands::all(static_cast<float>(rays * (to - from) / volume)));
    }
  }

  // Casts a few rays, to scatter points picked by what they would give.
  void join() {
    const Columns& points = batch_.scatterPoints;
    Shares shares(points.x.size());
    const double leastHeight = std::max(kLeastHeightMetres, kLeastHeightPerMetre * straightMetres_);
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
    const Passage& passage = batch_.scatterPassages[index];
    const double moreMetres = distance(point, pair_.source), rays = standsFor(passage, moreMetres, scale);
    if (rays > 0) add(passage, moreMetres, crossLeg(view_, point, pair_.source).energy * (rays * scale));
  }

  double lateSeconds(const Passage& passage, double moreMetres) const {
    return (passage.metres + moreMetres - straightMetres_) / pair_.speedOfSound;
  }

  // How many rays this one stands for: none if it is dropped by lot.
  double standsFor(const Passage& passage, double moreMetres, double scale) {
    if (!end_) return 1;
    const float chance = end_->chanceOf(lateSeconds(passage, moreMetres), passage.energy * (scale * share_));
    if ((owed_ += chance) < 1) return 0;
    owed_ -= 1;
    return 1 / chance;
  }

  void add(const Passage& passage, double moreMetres, const Bands& scale) {
    const Bands energy = passage.energy * scale * throughAir(pair_.airPerMetre, passage.metres + moreMetres) * share_;
    deposit(echogram_, lateSeconds(passage, moreMetres), energy, batch_.departures[passage.departure]);
    ++count;
  }

  View view_;
  const RayBatch& batch_;
  const Pair& pair_;
  Vec3 source_;
  double straightMetres_, share_;
  std::span<double> echogram_;
  const TailEnd* end_;
  double owed_;
};

}  // namespace

int gatherEchogram(const World& world, const RayBatch& batch, const Pair& pair, const Gathering& gathering,
                   std::span<double> echogram) {
  for (double& value : echogram) value = std::abs(value) > 1e-40 ? value * (1 - gathering.share) : 0;
  Gatherer gatherer(world, batch, pair, gathering.share, echogram);
  gatherer.detect({gathering.survey[layout::Survey::detectorRadius], gathering.survey[layout::Survey::detectorVolume]},
                  gathering.carried);
  gatherer.join();
  return gatherer.count;
}

void regatherTailEnd(const World& world, std::span<const std::shared_ptr<RayBatch>> batches,
                     std::span<const double> weights, const Pair& pair, const Gathering& gathering,
                     std::span<double> echogram) {
  if (batches.empty()) return;
  const Detector detector = wideDetector(world, pair, gathering.survey[layout::Survey::detectorRadius]);
  const TailEnd end(echogram, pair, kMixingRadii * detector.radius / pair.speedOfSound);
  const size_t perBatch = 1 + segmentsNear(*batches[0], pair.source, detector.radius).size();
  const size_t count = std::min(batches.size(), 1 + kEnoughSegments / perBatch);
  const double total = std::accumulate(weights.begin(), weights.begin() + count, 0.0);
  std::array<double, kEchogramSize> fine{};
  for (size_t index = 0; index < count; ++index) {
    Gatherer gatherer(world, *batches[index], pair, weights[index] / total, fine, &end);
    gatherer.detect(detector, gathering.carried);
    gatherer.join();
  }
  end.splice(fine, echogram);
}

}  // namespace earshot::rays
