// The tracer's fans, walked by a device.
#include "propagation/reverb/listener_tracer.h"

namespace earshot::rays {
namespace {

namespace Query = layout::TraceQuery;
namespace Leg = layout::GpuLeg;

constexpr int kEarlyLegs = kMaxOrder + 1;
constexpr size_t kFewestLongRays = 32;

}  // namespace

void Tracer::replay(Walker& walker, const WalkedLeg& leg) {
  walker.ray = leg.ray(batch_.origin);
  walker.passage.energy = leg.energy;
  walker.passage.metres = leg.travelledMetres;
  walker.lastScattered = leg.has(Leg::wasScattered);
  walker.isChain &= !walker.lastScattered;
  ++batch_.castCount;
  arrive(walker, leg.hitIn(view_.world), leg.audible);
}

void Tracer::traceFans(RayDevice& device, const std::shared_ptr<const World>& world) {
  const double segments = query_[Query::segments];
  Errand errand;
  Walked walked{{}, true};
  size_t longCount = 0;
  // A ray cannot be told to stop when the budget is spent, so their number is reckoned from the last trace.
  for (double room = 2 * segments; walked.isCutShort; room *= 1.5) {
    longCount = std::max(kFewestLongRays, static_cast<size_t>(segments / (kEarlyLegs + device.lateLegsPerRay)));
    errand = {layout::GpuProgram::late,
              batch_.origin,
              static_cast<uint32_t>(random_.next() * 0x1p32),
              {},
              0,
              static_cast<uint32_t>(room),
              air_,
              maxPathMetres_,
              energyFloor_};
    batch_.departures.clear();
    for (size_t index = 0; index < std::max(longCount, fanRays()); ++index)
      errand.add({}, addDeparture(), index < longCount ? maxBounces_ : kMaxOrder, kEarlyLegs);
    walked = device.walk(world, errand);
    const double lateLegs = static_cast<double>(walked.legs.size() - errand.slotCount);
    device.lateLegsPerRay = (walked.isCutShort ? 3 : 1) * lateLegs / static_cast<double>(longCount);
  }

  const std::span<const WalkedLeg> legs = walked.legs;
  for (int32_t index = 0; index < std::ssize(errand.starts); ++index) {
    Walker walker{{}, {{}, 0, index}, {}};
    for (const WalkedLeg& leg : legs.subspan(index * kEarlyLegs, kEarlyLegs)) {
      if (leg.has(Leg::isWritten)) replay(walker, leg);
    }
  }
  for (const WalkedLeg& leg : legs.subspan(errand.slotCount)) {
    Walker walker{{}, {{}, 0, static_cast<int32_t>(leg.index % errand.starts.size())}, {}, kEarlyLegs, false};
    replay(walker, leg);
  }
  share(4 * kPi / static_cast<double>(errand.starts.size()), 4 * kPi / static_cast<double>(longCount));
  findChains(device, world);
}

void Tracer::findChains(RayDevice& device, const std::shared_ptr<const World>& world) {
  Errand errand{layout::GpuProgram::chains, batch_.origin};
  for (const Vec3& direction : std::span(batch_.departures).first(fanRays()))
    errand.add({}, direction, kMaxOrder - 1, kMaxOrder);
  const Walked walked = device.walk(world, errand);
  for (const RayStart& start : errand.starts) {
    Chain chain;
    for (const WalkedLeg& leg : std::span(walked.legs).subspan(start.firstSlot, kMaxOrder)) {
      const Hit hit = leg.hitIn(view_.world);
      if (!hit || !isMirror(hit)) break;
      chain.extend({hit.instance->piece->id, hit.surface});
      batch_.chains.push_back(chain);
    }
  }
}

}  // namespace earshot::rays
