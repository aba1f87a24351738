// Traces one batch: the fans, and then the rays through one wall and through two.
#include "propagation/reverb/ray_batch.h"

#include "layouts.h"
#include "propagation/reverb/listener_tracer.h"

namespace earshot::rays {
namespace {

constexpr std::vector<float> RayColumns::* kColumns[] = {
    &RayColumns::x,        &RayColumns::y,        &RayColumns::z,      &RayColumns::headingX,
    &RayColumns::headingY, &RayColumns::headingZ, &RayColumns::extent, &RayColumns::pathMetres};

// Path lengths are sorted in steps, which are even up to about this length and grow in proportion beyond it. All three
// were chosen by hand. More strata steady an echo in time, at shadow rays for each.
constexpr float kEvenMetres = 16, kStepsPerDoubling = 24;
constexpr int kStepsPerStratum = 8;

// A counting sort. The points from `airborneCount` on are beyond walls.
void stratifyScatterPoints(RayBatch& batch, size_t airborneCount) {
  const RayColumns points = std::exchange(batch.scatterPoints, {});
  const std::vector<PathState> paths = std::exchange(batch.scatterPaths, {});
  if (paths.empty()) return;
  std::vector<int> steps;
  steps.reserve(paths.size());
  for (const float metres : std::span(points.pathMetres).first(airborneCount))
    steps.push_back(kStepsPerStratum + static_cast<int>(kStepsPerDoubling * std::log2(1 + metres / kEvenMetres)));
  steps.resize(paths.size(), 0);
  std::vector<size_t> places((std::ranges::max(steps) / kStepsPerStratum + 1) * kStepsPerStratum);
  for (const int step : steps) ++places[step];
  size_t size = 0;
  for (size_t step = 0; step < places.size(); ++step) {
    size += std::exchange(places[step], size);
    if ((step + 1) % kStepsPerStratum != 0) continue;
    batch.stratumEndRuns.push_back((size + RayBatch::kRun - 1) / RayBatch::kRun);
    size = batch.stratumEndRuns.back() * RayBatch::kRun;
  }
  batch.scatterPaths.resize(size);
  for (const auto column : kColumns) (batch.scatterPoints.*column).resize(size);
  for (size_t index = 0; index < paths.size(); ++index) {
    const size_t place = places[steps[index]]++;
    batch.scatterPaths[place] = paths[index];
    for (const auto column : kColumns) (batch.scatterPoints.*column)[place] = (points.*column)[index];
  }
}

}  // namespace

void RayColumns::add(const Vec3& point, const Vec3& heading, double value, float metres) {
  x.push_back(static_cast<float>(point.x));
  y.push_back(static_cast<float>(point.y));
  z.push_back(static_cast<float>(point.z));
  headingX.push_back(static_cast<float>(heading.x));
  headingY.push_back(static_cast<float>(heading.y));
  headingZ.push_back(static_cast<float>(heading.z));
  extent.push_back(static_cast<float>(value));
  pathMetres.push_back(metres);
}

void RayColumns::reserve(size_t count) {
  for (const auto column : kColumns) (this->*column).reserve(count);
}

void RayColumns::pad() {
  while (x.size() % kPadding) add({}, {}, 0, 0);
}

std::vector<double> sharesOf(RayBatches batches) {
  double total = 0;
  for (const auto& batch : batches) total += batch->size;
  std::vector<double> shares;
  for (const auto& batch : batches) shares.push_back(batch->size / total);
  return shares;
}

SegmentTally tallyOf(RayBatches batches) {
  SegmentTally all;
  for (const auto& batch : batches) all.add(batch->tally);
  return all;
}

std::shared_ptr<RayBatch> traceRays(const std::shared_ptr<const World>& world, std::span<const double> query,
                                    const RayBatch* previous, RayDevice* device) {
  namespace Query = layout::TraceQuery;
  auto batch = std::make_shared<RayBatch>();
  batch->origin = Vec3::read(&query[Query::listener]);
  batch->airPerMetre = Octaves::read(&query[Query::airPerMetre]);
  batch->size = std::max(1.0, query[Query::segments]);
  if (previous) batch->history = previous->history.faded(batch->size);
  if (world->instances.empty()) {
    batch->reachMetres = kInfinity;
    return batch;
  }
  const auto expected =
      static_cast<size_t>(query[Query::segments] + query[Query::segmentsThroughWalls] + query[Query::fanRays]);
  batch->segments.reserve(expected);
  batch->segmentPaths.reserve(expected);
  ListenerTracer tracer(*world, query, *batch);
  if (device && suitsDevice(*world, batch->origin)) {
    tracer.traceFans(*device, world);
  } else {
    tracer.traceFans();
  }
  batch->airborneCount = batch->segmentPaths.size();
  batch->airborneBounceCount = batch->bouncePoints.size();
  for (size_t index = 0; index < batch->airborneCount; ++index)
    batch->carried.addSegment(batch->segments.pathMetres[index], batch->segments.extent[index],
                              batch->segmentPaths[index].energy);
  const size_t airbornePointCount = batch->scatterPaths.size();
  tracer.traceThroughWalls(1);
  tracer.traceThroughWalls(2);
  batch->segments.pad();
  batch->bouncePoints.shrink_to_fit();
  stratifyScatterPoints(*batch, airbornePointCount);

  std::ranges::sort(batch->chains, {}, &Chain::key);
  const auto repeats = std::ranges::unique(batch->chains, {}, &Chain::key);
  batch->chains.erase(repeats.begin(), repeats.end());
  return batch;
}

}  // namespace earshot::rays
