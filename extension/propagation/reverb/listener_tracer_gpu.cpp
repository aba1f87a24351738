// The listener's rays on the GPU: starts them there, and records the segments that come back.
#include "propagation/reverb/listener_tracer.h"

#include <bit>
#include <utility>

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
// There is room to split off so many rays for each long one, and one for each so many segments of the budget at most.
// Chosen by hand. More takes memory and idle threads; with less, the last strong rays are not split.
constexpr double kSpareRaysPerRay = 4, kSegmentsPerSpareRay = 16;
// Their numbers must fit in a segment.
constexpr double kMaxRays = 1 << GpuSegment::kIndexBits;

// Empty until it has seen enough rays.
std::vector<std::array<float, Octaves::kLanes>> rowsOf(const WeightWindow& window) {
  std::vector<std::array<float, Octaves::kLanes>> rows;
  for (int age = 0; age < WeightWindow::kAges && window.mayEndRays(); ++age)
    rows.emplace_back(window.meansAt(age).values).back() = WeightWindow::metresAt(age);
  return rows;
}

}  // namespace

void ListenerTracer::replay(RayState& state, const GpuSegment& segment) {
  state.ray = segment.ray(batch_.origin);
  state.path.energy = Octaves::read(segment.energy);
  state.metres = segment.travelledMetres;
  state.path.heights = std::bit_cast<BounceHeights>(segment.heights);
  state.order = segment.order;
  state.lastScattered = segment.has(Segment::wasScattered);
  state.isChain &= !state.lastScattered;
  ++batch_.castCount;
  arrive(state, segment.hitIn(view_.world), segment.remainingEnergy);
}

void ListenerTracer::traceFans(RayDevice& device, const std::shared_ptr<const World>& world) {
  const double segmentBudget = query_[Query::segments];
  WeightWindow& window = batch_.history.window;
  GpuJob job;
  GpuResult result{{}, true};
  size_t longCount = 0;
  // A ray cannot be told to stop when the budget is spent, so their number is reckoned from the last trace.
  for (double capacity = kFirstCapacityFactor * segmentBudget; result.hasOverflowed; capacity *= kCapacityGrowth) {
    longCount =
        std::max(kMinLongRays,
                 static_cast<size_t>(std::min(segmentBudget / (kEarlySegments + device.lateSegmentsPerRay), kMaxRays)));
    job = {layout::GpuProgram::reverb,
           batch_.origin,
           static_cast<uint32_t>(random_.next() * 0x1p32),
           {},
           0,
           static_cast<uint32_t>(capacity),
           batch_.airPerMetre,
           maxPathMetres_,
           energyFloor_,
           rowsOf(window)};
    if (!job.window.empty())
      job.spareRays = static_cast<uint32_t>(
          std::min(kSpareRaysPerRay * static_cast<double>(longCount), segmentBudget / kSegmentsPerSpareRay));
    batch_.startDirections.clear();
    for (size_t index = 0; index < std::max(longCount, fanRays()); ++index)
      job.add({}, addStartDirection(), index < longCount ? maxBounces_ : kMaxOrder, kEarlySegments);
    result = device.trace(world, job);
    const double lateSegments = static_cast<double>(result.segments.size() - job.slotCount);
    device.lateSegmentsPerRay =
        (result.hasOverflowed ? kOverflowLengthFactor : 1) * lateSegments / static_cast<double>(longCount);
  }

  const size_t keepingCount = std::min(longCount, bounceRays(segmentBudget));
  const auto take = [&](RayState& state, const GpuSegment& segment) {
    const auto index = static_cast<size_t>(state.path.startDirection);
    state.keepsBouncePoints = index < keepingCount;
    replay(state, segment);
    if (index < longCount && segment.has(Segment::hasHit))
      window.recordSegment(segment.travelledMetres, state.metres, state.path.energy);
  };
  const std::span<const GpuSegment> segments = result.segments;
  for (int32_t index = 0; index < std::ssize(job.starts); ++index) {
    if (std::cmp_less(index, longCount)) window.startRay();
    RayState state{{}, {{}, {}, index}, {}};
    for (const GpuSegment& segment : segments.subspan(index * kEarlySegments, kEarlySegments)) {
      if (segment.has(Segment::isWritten)) take(state, segment);
    }
  }
  for (const GpuSegment& segment : segments.subspan(job.slotCount)) {
    RayState state{{}, {{}, {}, static_cast<int32_t>(segment.index % job.starts.size())}, {}, kEarlySegments, false};
    take(state, segment);
  }
  normalize(4 * kPi / static_cast<double>(job.starts.size()), 4 * kPi / static_cast<double>(longCount),
            4 * kPi / static_cast<double>(keepingCount));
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
