// Solves for the time at which the sound that arrives now left a moving source.
#include "propagation/source_listener_pair.h"

#include "layouts.h"

namespace earshot::rays {
namespace {

namespace At = layout::PackedPair;
namespace Waypoint = layout::Waypoint;

// Newton's method stops after this many steps, or once a step is under the time below, which is far less than a sample.
// Both were chosen by hand. More steps only help a source near the speed of sound.
constexpr int kNewtonSteps = 6;
constexpr double kSettledSeconds = 1e-9;

struct Motion {
  Vec3 position, velocity;
};

// A cubic Hermite curve through the waypoints, continued straight at both ends.
Motion motionAt(std::span<const double> trajectory, double seconds) {
  size_t row = trajectory.size() - trajectory.size() % Waypoint::stride - Waypoint::stride;
  const size_t last = row;
  while (row > 0 && trajectory[row + Waypoint::timeSeconds] > seconds) row -= Waypoint::stride;
  const auto read = [&](size_t at) {
    return Motion{Vec3::read(&trajectory[at + Waypoint::position]), Vec3::read(&trajectory[at + Waypoint::velocity])};
  };
  const Motion from = read(row);
  const double since = seconds - trajectory[row + Waypoint::timeSeconds];
  if (row == last || since <= 0) return {from.position + from.velocity * since, from.velocity};

  const Motion to = read(row + Waypoint::stride);
  const double span =
      trajectory[row + Waypoint::stride + Waypoint::timeSeconds] - trajectory[row + Waypoint::timeSeconds];
  const double share = since / span;
  const Vec3 mean = (to.position - from.position) * (1 / span);
  const Vec3 square = mean * 3 - from.velocity * 2 - to.velocity, cube = from.velocity + to.velocity - mean * 2;
  return {from.position + (from.velocity + (square + cube * share) * share) * since,
          from.velocity + (square * 2 + cube * (3 * share)) * share};
}

}  // namespace

SourceListenerPair::SourceListenerPair(std::span<const double> values)
    : source(Vec3::read(&values[At::source])),
      listener(Vec3::read(&values[At::listener])),
      listenerVelocity(Vec3::read(&values[At::listenerVelocity])),
      sourceRadius(values[At::sourceRadius]),
      listenerRadius(values[At::listenerRadius]),
      sourceClearance(values[At::sourceClearance]),
      listenerClearance(values[At::listenerClearance]),
      ignoredBody(static_cast<int32_t>(values[At::ignoredBody])),
      timeSeconds(values[At::timeSeconds]),
      speedOfSound(values[At::speedOfSound]),
      airPerMetre(Bands::read(&values[At::airPerMetre])),
      coneAxis(Vec3::read(&values[At::coneAxis])),
      coneInnerCosine(values[At::coneInnerCosine]),
      coneOuterCosine(values[At::coneOuterCosine]),
      coneGain(Bands::read(&values[At::coneGain])),
      ignoredParts(values.subspan(At::size)) {}

Bands SourceListenerPair::coneGainTowards(const Vec3& departure) const {
  const double width = std::max(coneInnerCosine - coneOuterCosine, 1e-9);
  const double outside = std::clamp((coneInnerCosine - dot(coneAxis, departure)) / width, 0.0, 1.0);
  return Bands::all(1) + (coneGain - Bands::all(1)) * (outside * outside * (3 - 2 * outside));
}

double TimeOfFlight::delayRate(const SourceListenerPair& pair, const Vec3& arrival) const {
  const double receding = dot(towardsSource, sourceVelocity);
  const double rate = (receding - dot(arrival, pair.listenerVelocity)) / std::max(pair.speedOfSound + receding, 1e-3);
  return std::clamp(rate, kMinDelayRate, kMaxDelayRate);
}

TimeOfFlight solveTimeOfFlight(const SourceListenerPair& pair, std::span<const double> trajectory, const Vec3& anchor,
                               double remainingMetres) {
  const double speed = pair.speedOfSound;
  double delay = 0, metres = 0;
  Motion motion;
  for (int step = 0; step < kNewtonSteps; ++step) {
    motion = motionAt(trajectory, pair.timeSeconds - delay);
    metres = distance(motion.position, anchor) + remainingMetres;
    // A source near the speed of sound has no single answer; the floor keeps the steps bounded.
    const double slope = std::max(speed + dot(normalized(motion.position - anchor), motion.velocity), speed / 2);
    const double correction = (metres - speed * delay) / slope;
    delay = std::max(0.0, delay + correction);
    if (std::abs(correction) < kSettledSeconds) break;
  }
  const Vec3 towardsSource = normalized(motion.position - anchor);
  const Bands gain = airTransmission(pair.airPerMetre, metres / 2) * pair.coneGainTowards(-towardsSource);
  return {delay, motion.position, motion.velocity, towardsSource, gain * (1 / std::max(metres, pair.sourceRadius))};
}

}  // namespace earshot::rays
