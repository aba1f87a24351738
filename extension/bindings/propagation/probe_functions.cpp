// Unpacks the arguments of the kernels that need only a ray caster.
#include "bindings/propagation/probe_functions.h"

#include "bindings/propagation/arguments.h"
#include "propagation/ambience/rain_spot.h"
#include "propagation/ambience/sky_fan.h"
#include "propagation/placement/physics_placement.h"
#include "propagation/probe/probe.h"
#include "propagation/probe/probe_pair.h"
#include "propagation/tap_energy.h"

namespace earshot::rays {
namespace {

struct SightLines {
  explicit SightLines(std::span<const double> values)
      : from(Vec3::read(&values[layout::SightLines::from])),
        offset(Vec3::read(&values[layout::SightLines::offset])),
        ignoredBody(static_cast<int32_t>(values[layout::SightLines::ignoredBody])) {}

  Vec3 from, offset;
  int32_t ignoredBody;
};

void callTraceProbe(ScriptCall& call) {
  call.returnNumber(traceProbe(*call.handle<RayCaster>(0), call.doubles(1, layout::ProbeQuery::size), call.doubles(2),
                               call.doubles(3)));
}

void callProbeOcclusion(ScriptCall& call) {
  probeOcclusion(*call.handle<RayCaster>(0), pairAt(call, 1), call.doubles(2, layout::PackedOcclusion::size));
}

void callCheckSpecularPaths(ScriptCall& call) {
  checkSpecularPaths(*call.handle<RayCaster>(0), pairAt(call, 1), call.doubles(2), call.doubles(3));
}

void callPlaceSourceByRays(ScriptCall& call) {
  const Vec3 point = placeSourceByRays(*call.handle<RayCaster>(0), pairAt(call, 1));
  point.write(&call.doubles(1, layout::PackedPair::size)[layout::PackedPair::source]);
}

void callTraceSky(ScriptCall& call) {
  traceSky(*call.handle<RayCaster>(0), call.doubles(1, layout::SkyQuery::size), call.doubles(2, layout::SkyFan::size));
}

void callTraceSkyOnGpu(ScriptCall& call) {
  const auto world = call.handle<World>(1);
  traceSky(WorldRayCaster(world), call.doubles(2, layout::SkyQuery::size), call.doubles(3, layout::SkyFan::size),
           call.handle<RayDevice>(0).get(), world);
}

void callFindRainSpot(ScriptCall& call) {
  call.returnNumber(findRainSpot(*call.handle<RayCaster>(0), call.doubles(1, layout::RainSpot::size)));
}

void countClear(ScriptCall& call) {
  const auto caster = call.handle<RayCaster>(0);
  const auto [from, offset, ignoredBody] = SightLines(call.doubles(1, layout::SightLines::size));
  const std::span<const double> points = call.doubles(2);
  int count = 0;
  for (size_t at = 0; at + 3 <= points.size(); at += 3)
    count += !caster->closest(Ray::between(from, offset + Vec3::read(&points[at])), ignoredBody);
  call.returnNumber(count);
}

void meanTransmitted(ScriptCall& call) {
  const auto caster = call.handle<RayCaster>(0);
  const auto [from, offset, ignoredBody] = SightLines(call.doubles(1, layout::SightLines::size));
  const std::span<const double> points = call.doubles(2);
  Bands sum;
  const size_t count = std::min<size_t>(points.size() / 3, std::max(call.integer(3), 1));
  for (size_t index = 0; index < count; ++index) {
    const Vec3 to = offset + Vec3::read(&points[3 * (index * (points.size() / 3) / count)]);
    const Transmission segment = caster->transmission(from, to, ignoredBody);
    if (!segment.isClear) sum = sum + segment.energy * (1.0 / static_cast<double>(count));
  }
  sum.write(call.doubles(4, 3).data());
}

constexpr ScriptFunction kFunctions[] = {
    {"rayCasterOfWorld",
     [](ScriptCall& call) { call.returnHandle(std::make_shared<WorldRayCaster>(call.handle<World>(0))); }},
    {"isBuried",
     [](ScriptCall& call) {
       call.returnNumber(call.handle<RayCaster>(0)->isBuried(Vec3::read(call.doubles(1, 3).data()), 0));
     }},
    {"traceProbe", callTraceProbe},
    {"probeOcclusion", callProbeOcclusion},
    {"checkSpecularPaths", callCheckSpecularPaths},
    {"placeSourceByRays", callPlaceSourceByRays},
    {"traceSky", callTraceSky},
    {"traceSkyOn", callTraceSkyOnGpu},
    {"findRainSpot", callFindRainSpot},
    {"countClear", countClear},
    {"meanTransmitted", meanTransmitted},
    {"sumTaps",
     [](ScriptCall& call) { sumTaps(call.doubles(0), call.doubles(1), call.doubles(2, layout::TapSums::size)); }},
};

}  // namespace

std::span<const ScriptFunction> probeFunctions() { return kFunctions; }

}  // namespace earshot::rays
