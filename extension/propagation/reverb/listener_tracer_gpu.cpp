// The listener's rays on the GPU: starts them there, and records the segments that come back.
#include "propagation/reverb/listener_tracer.h"

namespace earshot::rays {
namespace {

namespace Query = layout::TraceQuery;
namespace Segment = layout::GpuSegment;

constexpr int kEarlySegments = kMaxOrder + 1;
// Rays that are followed to their end, however long they turn out. Chosen by hand. More overrun the budget in a live
// room; fewer make its decay noisy.
constexpr size_t kMinLongRays = 32;
// The result has room for this many times the budget. After an overflow the room grows by the second factor, and rays
// are taken to be longer by the third. All were chosen by hand. More takes memory or rays; less repeats more traces.
constexpr double kFirstCapacityFactor = 2, kCapacityGrowth = 1.5, kOverflowLengthFactor = 3;

}  // namespace

void ListenerTracer::replay(RayState& state, const GpuSegment& segment) {
  state.ray = segment.ray(batch_.origin);
  state.path.energy = Octaves::read(segment.energy);
  state.path.metres = segment.travelledMetres;
  state.lastScattered = segment.has(Segment::wasScattered);
  state.isChain &= !state.lastScattered;
  ++batch_.castCount;
  arrive(state, segment.hitIn(view_.world), segment.remainingEnergy);
}

void ListenerTracer::traceFans(RayDevice& device, const std::shared_ptr<const World>& world) {
  const double segmentBudget = query_[Query::segments];
  GpuJob job;
  GpuResult result{{}, true};
  size_t longCount = 0;
  // A ray cannot be told to stop when the budget is spent, so their number is reckoned from the last trace.
  for (double capacity = kFirstCapacityFactor * segmentBudget; result.hasOverflowed; capacity *= kCapacityGrowth) {
    longCount =
        std::max(kMinLongRays, static_cast<size_t>(segmentBudget / (kEarlySegments + device.lateSegmentsPerRay)));
    job = {layout::GpuProgram::reverb,
           batch_.origin,
           static_cast<uint32_t>(random_.next() * 0x1p32),
           {},
           0,
           static_cast<uint32_t>(capacity),
           batch_.airPerMetre,
           maxPathMetres_,
           energyFloor_};
    batch_.startDirections.clear();
    for (size_t index = 0; index < std::max(longCount, fanRays()); ++index)
      job.add({}, addStartDirection(), index < longCount ? maxBounces_ : kMaxOrder, kEarlySegments);
    result = device.trace(world, job);
    const double lateSegments = static_cast<double>(result.segments.size() - job.slotCount);
    device.lateSegmentsPerRay =
        (result.hasOverflowed ? kOverflowLengthFactor : 1) * lateSegments / static_cast<double>(longCount);
  }

  const std::span<const GpuSegment> segments = result.segments;
  for (int32_t index = 0; index < std::ssize(job.starts); ++index) {
    RayState state{{}, {{}, 0, index}, {}};
    for (const GpuSegment& segment : segments.subspan(index * kEarlySegments, kEarlySegments)) {
      if (segment.has(Segment::isWritten)) replay(state, segment);
    }
  }
  for (const GpuSegment& segment : segments.subspan(job.slotCount)) {
    RayState state{{}, {{}, 0, static_cast<int32_t>(segment.index % job.starts.size())}, {}, kEarlySegments, false};
    replay(state, segment);
  }
  normalize(4 * kPi / static_cast<double>(job.starts.size()), 4 * kPi / static_cast<double>(longCount));
  findChains(device, world);
}

void ListenerTracer::findChains(RayDevice& device, const std::shared_ptr<const World>& world) {
  GpuJob job{layout::GpuProgram::reflections, batch_.origin};
  for (const Vec3& direction : std::span(batch_.startDirections).first(fanRays()))
    job.add({}, direction, kMaxOrder - 1, kMaxOrder);
  const GpuResult result = device.trace(world, job);
  for (const RayStart& start : job.starts) {
    Chain chain;
    for (const GpuSegment& segment : std::span(result.segments).subspan(start.firstSlot, kMaxOrder)) {
      const Hit hit = segment.hitIn(view_.world);
      if (!hit || !isReflector(hit)) break;
      chain.extend({hit.instance->piece->id, hit.surface});
      batch_.chains.push_back(chain);
    }
  }
}

}  // namespace earshot::rays
