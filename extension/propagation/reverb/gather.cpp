// Collects the segments that pass a source's detector, and connects early scatter points to the source.
#include "propagation/reverb/gather.h"

#include <bit>
#include <numeric>
#include <utility>

#include "propagation/direct/transmission.h"
#include "propagation/reverb/batch_scan.h"
#include "propagation/reverb/bounce_connections.h"
#include "propagation/reverb/source_room.h"
#include "propagation/reverb/span_thinning.h"
#include "propagation/systematic_sampler.h"

namespace earshot::rays {
namespace {

// In each gathering, these go to scatter points by their energy, and each stratum gets the second number more,
// so that a faint echo is as steady as a near one. Chosen by hand. More steady the scattered sound, at a cast each.
constexpr double kShadowRays = 32, kShadowRaysPerStratum = 6;
// Behind a barrier in the open, most points are hidden from the source, and the rest are all of its reverb. So there
// each stratum gets this many times as many. A place is open if the second share of the early segments leave the
// level. Both were chosen by hand. Fewer leave an echo noisy by decibels; a smaller share spends them in yards.
constexpr double kShadowRayFactorBehindBarrier = 8, kOpenEscapingShare = 0.5;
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
// Where a larger share of the late segments pass the detector, it needs no help from connections. Chosen by hand: a
// hall or a corridor has several times as many. More blurs their specular paths, and costs the source's rays.
constexpr double kStarvedShare = 0.02;
// Scatter points are stored as floats, so their rays start above that rounding.
constexpr double kLiftMetres = 1e-3;

// Square metres: a little less than a door. Chosen by hand. Less takes props for walls.
constexpr double kSmallestWallArea = 1.5;

// Those that cut the detector. A plane within its radius is no further than √3 radii along one of the axes.
std::vector<NearWall> wallsNear(const WorldView& view, const Vec3& source, double radius) {
  std::vector<NearWall> walls;
  for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    for (const Vec3& direction : {axis, -axis}) {
      const Hit hit = view.closest({source, direction, std::numbers::sqrt3 * radius});
      if (!hit || hit.surfaceArea() < kSmallestWallArea) continue;
      const Vec3 normal = hit.normalFacing(direction);
      const double metres = -hit.metres * dot(normal, direction);
      if (metres < radius)
        walls.push_back({static_cast<float>(normal.x), static_cast<float>(normal.y), static_cast<float>(normal.z),
                         static_cast<float>(metres)});
    }
  }
  return walls;
}

// One batch as the source sees it.
struct BatchView {
  const RayBatch& batch;
  // Of the mean.
  double share;
  // From the batch's origin.
  Vec3 source;
  double straightMetres;
  // Numbers its rays among those of all the batches.
  int32_t firstRay;
};

struct Pick : SpanPick {
  const PathState& path() const { return from->batch.segmentPaths[passage.segment]; }
  const Octaves& energy() const { return path().energy; }

  const BatchView* from;
  Passage passage;
};

class Gatherer {
 public:
  Gatherer(const World& world, RayBatches batches, const SourceListenerPair& pair, EchogramAverage& average)
      : view_(pair.viewOf(world)),
        rayBatches_(batches),
        pair_(pair),
        phase_(
            fraction(static_cast<double>(batches[0]->castCount + batches[0]->scatterPaths.size()) * kGoldenFraction)),
        average_(average) {
    const std::vector<double> shares = sharesOf(batches);
    int32_t firstRay = 0;
    for (const auto& batch : batches) {
      const Vec3 source = pair.source - batch->origin;
      batches_.push_back({*batch, shares[batches_.size()], source, length(source), firstRay});
      firstRay += static_cast<int32_t>(batch->startDirections.size());
    }
  }

  void detect(const GatherOptions& options) {
    GrowingSphere sphere{{},
                         0,
                         kRadiusPerLateMetre,
                         static_cast<float>(options.sourceRoom[layout::SourceRoom::detectorRadius]),
                         static_cast<float>(options.sourceRoom[layout::SourceRoom::widestDetectorRadius]),
                         static_cast<float>(average_.firstSecondsTaken() * pair_.speedOfSound)};
    if (!(sphere.smallestRadius > 0)) return;
    const std::vector<NearWall> walls = wallsNear(view_, pair_.source, sphere.largestRadius);
    sphere.walls = walls;
    ConnectedPaths connected;
    if (options.connectionsPerSpan > 0)
      connected = connectedPathsFor(rayBatches_, sphere.largestRadius, pair_.speedOfSound);
    const auto lateMetres = static_cast<float>(SegmentTally::startMetresOf(SegmentTally::kAges - 1));
    if (connected) sphere.leastLateMetres = std::min(sphere.leastLateMetres, lateMetres);
    double lateCount = 0;
    std::vector<Passage> found;
    std::vector<Pick> picks;
    for (const BatchView& from : batches_) {
      sphere.centre = from.source;
      sphere.straightMetres = static_cast<float>(from.straightMetres);
      found.clear();
      EARSHOT_FOR_THIS_CPU(scanFunctions).segmentsInSphere(from.batch.segments, sphere, found);
      for (const Passage& passage : found) {
        const int span = spanOf(passage.lateMetres);
        lateCount += passage.lateMetres >= lateMetres;
        if (average_.takes(span))
          picks.push_back({{span, static_cast<float>(from.share), passage.isBehindWall}, &from, passage});
      }
    }
    if (lateCount >= kStarvedShare * tallyOf(rayBatches_).late().count) connected = {};
    // Reading a path's energy is a cache miss, so a crowd of passages is first thinned blindly.
    thin(picks, kWeighedPerTaken * options.passagesPerSpan, phase_);
    for (const Pick& pick : picks) __builtin_prefetch(&pick.path());
    if (connected)
      std::erase_if(picks, [=](const Pick& pick) { return connected.include(pick.span, pick.path().heights.highest); });
    thinByEnergy(picks, options.passagesPerSpan, phase_);

    for (const Pick& pick : picks) pick.from->batch.segments.prefetch(pick.passage.segment);
    for (const Pick& pick : picks) {
      const float growth = std::clamp(kRadiusPerLateMetre * pick.passage.lateMetres / sphere.smallestRadius, 1.f, 1e6f);
      const int doublings = static_cast<int>(std::bit_width(static_cast<unsigned>(growth))) - 1;
      detectPassage(options, pick, std::min(doublings, layout::SourceRoom::detectorCount - 1), connected);
    }
    if (connected)
      connectBounces(view_, rayBatches_, pair_, {sphere.largestRadius, connected, options.connectionsPerSpan, phase_},
                     average_);
  }

  // Casts a few shadow rays to each stratum, to points picked in proportion to the energy that they would bring.
  void connectScatterPoints() {
    std::vector<ScatterEnergies> energies;
    std::vector<double> ofStrata;
    for (const BatchView& from : batches_) {
      const RayBatch& batch = from.batch;
      ScatterEnergies& own = energies.emplace_back(batch.scatterPoints.x.size());
      EARSHOT_FOR_THIS_CPU(scanFunctions)
          .lambertEnergies(batch.scatterPoints, from.source, kMinHeightMetres, kBlurPerMetre, own);
      ofStrata.resize(std::max(ofStrata.size(), batch.stratumEndRuns.size()));
      for (size_t stratum = 0, run = 0; stratum < batch.stratumEndRuns.size(); ++stratum) {
        for (; run < batch.stratumEndRuns[stratum]; ++run) ofStrata[stratum] += from.share * own.ofRuns[run];
      }
    }
    const double total = std::accumulate(ofStrata.begin(), ofStrata.end(), 0.0);
    if (!(total > 1e-30)) return;
    const SegmentTally::Sums early = tallyOf(rayBatches_).at(0);
    const bool isBehindBarrier = early.escapingCount > kOpenEscapingShare * early.count &&
                                 view_.isBlocked(Ray::between(pair_.listener, pair_.source));
    const double perStratum = kShadowRaysPerStratum * (isBehindBarrier ? kShadowRayFactorBehindBarrier : 1);

    for (size_t stratum = 0; stratum < ofStrata.size(); ++stratum) {
      const double energy = ofStrata[stratum];
      const bool isBeyondWalls = stratum == 0;
      if (!(energy > 1e-30) || (energy < kFaintestStratum * total && !isBeyondWalls)) continue;
      SystematicSampler sampler(energy, std::round(perStratum + kShadowRays * energy / total), phase_);
      for (size_t index = 0; index < batches_.size(); ++index)
        connectStratum(batches_[index], stratum, energies[index], sampler);
    }
  }

  int count = 0;

 private:
  int spanOf(double lateMetres) const { return EchogramAverage::spanAt(lateMetres / pair_.speedOfSound); }

  // The track-length estimator, over the part of the sphere that the source can see.
  void detectPassage(const GatherOptions& options, const Pick& pick, int detector, const ConnectedPaths& connected) {
    const int32_t index = pick.passage.segment;
    const RayColumns& segments = pick.from->batch.segments;
    const double radius = detectorRadius(options.sourceRoom, detector),
                 volume = options.sourceRoom[layout::SourceRoom::detectorVolumes + detector];
    const Vec3 offset = pick.from->source - segments.point(index), heading = segments.heading(index);
    const double along = dot(offset, heading);
    const double half = std::sqrt(std::max(0.0, radius * radius - dot(offset, offset) + along * along));
    const double from = std::max(along - half, 0.0), to = std::min<double>(along + half, segments.extent[index]);
    if (to - from < 2 * kLiftMetres || !(volume > 0)) return;
    const PathState& path = pick.path();
    if (path.chainKey && options.tapChains.contains(path.chainKey)) return;
    const double sampled = from + kLiftMetres + (to - from - 2 * kLiftMetres) * fraction(index * kGoldenFraction);
    if (connected.include(pick.span, path.heights.highestAfter(sampled))) return;
    const Vec3 toSample = heading * sampled - offset;
    if (length(toSample) > pair_.sourceClearance &&
        view_.isBlocked(Ray::between(pair_.source, pair_.source + toSample)))
      return;
    add(*pick.from, path, pick.span, pick.passage.lateMetres, -heading,
        path.energy * (pick.scale * (to - from) / volume), std::cmp_less(index, pick.from->batch.airborneCount));
  }

  void connectStratum(const BatchView& from, size_t stratum, const ScatterEnergies& energies,
                      SystematicSampler& sampler) {
    const std::vector<size_t>& endRuns = from.batch.stratumEndRuns;
    if (stratum >= endRuns.size()) return;
    for (size_t run = stratum ? endRuns[stratum - 1] : 0; run < endRuns[stratum]; ++run) {
      if (sampler.skip(from.share * energies.ofRuns[run])) continue;
      for (size_t index = run * RayBatch::kRun; index < (run + 1) * RayBatch::kRun; ++index) {
        const double picked = sampler.pick(from.share * energies.ofPoints[index]);
        if (picked != 0) connectPoint(from, index, picked / from.batch.scatterPoints.extent[index], stratum == 0);
      }
    }
  }

  void connectPoint(const BatchView& from, size_t index, double scale, bool isBeyondWalls) {
    const RayColumns& points = from.batch.scatterPoints;
    const Vec3 point = from.batch.origin + points.point(index) + points.heading(index) * kLiftMetres;
    const double lateMetres = points.pathMetres[index] + distance(point, pair_.source) - from.straightMetres;
    const int span = spanOf(lateMetres);
    if (!average_.takes(span)) return;
    const Transmission transmission = transmissionBetween(view_, point, pair_.source);
    const PathState& path = from.batch.scatterPaths[index];
    const Octaves energy = path.energy * scale;
    add(from, path, span, lateMetres, normalized(point - pair_.source),
        transmission.isClear ? energy : energy * Octaves::fromLevels(transmission.energy),
        transmission.isClear && !isBeyondWalls);
  }

  // `departure` is the direction in which the sound leaves the source.
  void add(const BatchView& from, const PathState& path, int span, double lateMetres, const Vec3& departure,
           Octaves energy, bool isAirborne) {
    if (pair_.hasCone()) {
      const Octaves gain = Octaves::from(pair_.coneGainTowards(departure));
      energy = energy * gain * gain;
    }
    average_.add(span, from.firstRay + path.startDirection, lateMetres / pair_.speedOfSound,
                 afterAir(energy, from.batch.airPerMetre, from.straightMetres + lateMetres),
                 from.batch.startDirections[path.startDirection], isAirborne);
    ++count;
  }

  WorldView view_;
  RayBatches rayBatches_;
  std::vector<BatchView> batches_;
  const SourceListenerPair& pair_;
  // From 0 up to 1, and different for each batch.
  double phase_;
  EchogramAverage& average_;
};

}  // namespace

int gatherEchogram(const World& world, RayBatches batches, const SourceListenerPair& pair, const GatherOptions& options,
                   EchogramAverage& average) {
  Gatherer gatherer(world, batches, pair, average);
  gatherer.detect(options);
  gatherer.connectScatterPoints();
  average.finish();
  return gatherer.count;
}

}  // namespace earshot::rays
