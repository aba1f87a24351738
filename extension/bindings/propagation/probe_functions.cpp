#include "bindings/propagation/probe_functions.h"

#include "bindings/propagation/arguments.h"
#include "propagation/ambience/sky_fan.h"
#include "propagation/placement/physics_placement.h"
#include "propagation/probe/probe.h"
#include "propagation/probe/probe_pair.h"
#include "propagation/tap_energy.h"

namespace earshot::rays {
namespace {

struct Sighting {
  explicit Sighting(std::span<const double> values)
      : from(Vec3::read(&values[layout::Sighting::from])),
        offset(Vec3::read(&values[layout::Sighting::offset])),
        ignoredBody(static_cast<int32_t>(values[layout::Sighting::ignoredBody])) {}

  Vec3 from, offset;
  int32_t ignoredBody;
};

void probe(ScriptCall& call) {
  call.returnNumber(
      probeSpace(*call.handle<Space>(0), call.doubles(1, layout::ProbeQuery::size), call.doubles(2), call.doubles(3)));
}

void cover(ScriptCall& call) {
  probeCover(*call.handle<Space>(0), pairAt(call, 1), call.doubles(2, layout::Cover::size));
}

void mirrors(ScriptCall& call) {
  checkMirrors(*call.handle<Space>(0), pairAt(call, 1), call.doubles(2), call.doubles(3));
}

void clearSource(ScriptCall& call) {
  const Vec3 point = placeSourceInSpace(*call.handle<Space>(0), pairAt(call, 1));
  point.write(&call.doubles(1, layout::Pair::size)[layout::Pair::source]);
}

void sky(ScriptCall& call) {
  traceSky(*call.handle<Space>(0), call.doubles(1, layout::SkyQuery::size), call.doubles(2, layout::SkyFan::size));
}

void skyOnDevice(ScriptCall& call) {
  const auto world = call.handle<World>(1);
  traceSky(WorldSpace(world), call.doubles(2, layout::SkyQuery::size), call.doubles(3, layout::SkyFan::size),
           call.handle<RayDevice>(0).get(), world);
}

void rain(ScriptCall& call) {
  call.returnNumber(findRainSpot(*call.handle<Space>(0), call.doubles(1, layout::RainSpot::size)));
}

void countClear(ScriptCall& call) {
  const auto space = call.handle<Space>(0);
  const auto [from, offset, ignoredBody] = Sighting(call.doubles(1, layout::Sighting::size));
  const std::span<const double> points = call.doubles(2);
  int count = 0;
  for (size_t at = 0; at + 3 <= points.size(); at += 3)
    count += !space->closest(Ray::between(from, offset + Vec3::read(&points[at])), ignoredBody);
  call.returnNumber(count);
}

void meanPassed(ScriptCall& call) {
  const auto space = call.handle<Space>(0);
  const auto [from, offset, ignoredBody] = Sighting(call.doubles(1, layout::Sighting::size));
  const std::span<const double> points = call.doubles(2);
  Bands sum;
  const size_t count = std::min<size_t>(points.size() / 3, std::max(call.integer(3), 1));
  for (size_t index = 0; index < count; ++index) {
    const Vec3 to = offset + Vec3::read(&points[3 * (index * (points.size() / 3) / count)]);
    const Crossing leg = space->cross(from, to, ignoredBody);
    if (!leg.isClear) sum = sum + leg.energy * (1.0 / static_cast<double>(count));
  }
  sum.write(call.doubles(4, 3).data());
}

constexpr ScriptFunction kKernels[] = {
    {"spaceOfWorld", [](ScriptCall& call) { call.returnHandle(std::make_shared<WorldSpace>(call.handle<World>(0))); }},
    {"isBuried",
     [](ScriptCall& call) {
       call.returnNumber(call.handle<Space>(0)->isBuried(Vec3::read(call.doubles(1, 3).data()), 0));
     }},
    {"probeSpace", probe},
    {"probeCover", cover},
    {"checkMirrors", mirrors},
    {"clearSource", clearSource},
    {"traceSky", sky},
    {"traceSkyOn", skyOnDevice},
    {"findRainSpot", rain},
    {"countClear", countClear},
    {"meanPassed", meanPassed},
    {"sumTaps",
     [](ScriptCall& call) { sumTaps(call.doubles(0), call.doubles(1), call.doubles(2, layout::TapSums::size)); }},
};

}  // namespace

std::span<const ScriptFunction> spaceKernels() { return kKernels; }

}  // namespace earshot::rays
