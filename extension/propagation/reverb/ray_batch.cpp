// Traces one batch: the fans, and then the rays through one wall and through two.
#include "propagation/reverb/ray_batch.h"

#include "layouts.h"
#include "propagation/reverb/listener_tracer.h"

namespace earshot::rays {

void RayColumns::add(const Vec3& point, const Vec3& heading, double value) {
  x.push_back(static_cast<float>(point.x));
  y.push_back(static_cast<float>(point.y));
  z.push_back(static_cast<float>(point.z));
  headingX.push_back(static_cast<float>(heading.x));
  headingY.push_back(static_cast<float>(heading.y));
  headingZ.push_back(static_cast<float>(heading.z));
  extent.push_back(static_cast<float>(value));
}

void RayColumns::reserve(size_t count) {
  for (std::vector<float>* column : {&x, &y, &z, &headingX, &headingY, &headingZ, &extent}) column->reserve(count);
}

void RayColumns::pad() {
  while (x.size() % kPadding) add({}, {}, 0);
}

std::shared_ptr<RayBatch> traceRays(const std::shared_ptr<const World>& world, std::span<const double> query,
                                    RayDevice* device) {
  namespace Query = layout::TraceQuery;
  auto batch = std::make_shared<RayBatch>();
  batch->origin = Vec3::read(&query[Query::listener]);
  if (world->instances.empty()) return batch;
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
  tracer.traceThroughWalls(query[Query::segmentsThroughWalls]);
  tracer.traceThroughWalls(query[Query::segmentsThroughWalls + 1]);
  batch->segments.pad();
  batch->scatterPoints.pad();

  std::ranges::sort(batch->chains, {}, &Chain::key);
  const auto repeats = std::ranges::unique(batch->chains, {}, &Chain::key);
  batch->chains.erase(repeats.begin(), repeats.end());
  return batch;
}

}  // namespace earshot::rays
