// Traces a route from the source, and convolves the responses of its spaces. No single ray has to be late in every
// space, so the end of the tail is as steady as its start.
#include "propagation/routes/route_echogram.h"

#include "propagation/direct/transmission.h"
#include "propagation/reverb/echogram.h"
#include "propagation/routes/energy_history.h"
#include "propagation/routes/guided_tracer.h"

namespace earshot::rays {
namespace {

namespace Bin = layout::Echogram;

// A history goes on for so many nepers of the slowest decay, which is 70 dB. An envelope ends at 60.
constexpr double kFollowedNepers = 16;

double longestMetresOf(const auto& departures) {
  float longest = 0;
  for (const Departure& it : departures) longest = std::max(longest, it.timing.metres);
  return longest;
}

// The path length within which all of the sound arrives.
double reachOf(std::span<const SpaceResponse> spaces) {
  double metres = 0, slowestMetresPerNeper = 0;
  for (const auto& [passed, arrivals, repetition] : spaces) {
    const float kept = repetition.kept.largest();
    const double metresPerNeper = kept > 0 ? repetition.metres / -std::log(kept) : 0;
    metres += std::max(longestMetresOf(passed), longestMetresOf(arrivals)) + 2 * metresPerNeper;
    slowestMetresPerNeper = std::max(slowestMetresPerNeper, metresPerNeper);
  }
  return metres + kFollowedNepers * slowestMetresPerNeper;
}

// What one space sends to the listener. Its direction hardly changes over a sound that has swelled through other rooms.
void depositArrivals(std::span<const Arrival> arrivals, const EnergyHistory& history, const SourceListenerPair& pair,
                     std::span<double> echogram) {
  std::array<Vec3, kOctaveCount> directed;
  Octaves total;
  for (const Arrival& it : arrivals) {
    total = total + it.energy;
    for (int octave = 0; octave < kOctaveCount; ++octave)
      directed[octave] = directed[octave] + it.from * it.energy[octave];
  }
  const double straightMetres = distance(pair.source, pair.listener);
  EnergyHistory::Reader reader(history);
  for (int bin = 0; bin < Bin::binCount && !reader.hasEnded(); ++bin) {
    const Octaves shares = reader.until(straightMetres + binEdges()[bin + 1] * pair.speedOfSound);
    double* row = &echogram[Bin::stride * bin];
    row[Bin::rays] += static_cast<double>(arrivals.size());
    for (int octave = 0; octave < kOctaveCount; ++octave) {
      double* direction = row + (octave < Bin::bassOctaves ? Bin::bassDirection : Bin::trebleDirection);
      row[Bin::energy + octave] += static_cast<double>(shares[octave]) * total[octave];
      (Vec3::read(direction) + directed[octave] * shares[octave]).write(direction);
    }
  }
}

}  // namespace

int traceRouteEchogram(const World& world, const SourceListenerPair& pair, const RouteTrace& trace,
                       std::span<double> echogram) {
  const WorldView view = pair.viewOf(world);
  if (isBuried(view, pair.source) || isBuried(view, pair.listener)) return 0;
  const Endpoint source(view, pair.source), listener(view, pair.listener);
  const std::vector<Vec3> points(trace.search.diffractionPoints.rbegin(), trace.search.diffractionPoints.rend());
  const Route route = findRoute(view, source, {points, trace.search.graphRays}, listener);
  if (route.state == Route::State::unfinished) return -1;
  if (route.state == Route::State::broken || route.openings.empty()) return 0;

  std::vector<SpaceResponse> spaces;
  const SolvedPaths tapped{kMaxOrder, {}};
  traceGuided(view, {pair, true, source, listener, route, tapped, trace.rayShare, trace.seed, &spaces});
  EnergyHistory entering(std::min(reachOf(spaces), binEdges().back() * pair.speedOfSound));
  for (const auto& [passed, arrivals, repetition] : spaces) {
    const std::vector<Departure> heard(arrivals.begin(), arrivals.end());
    if (!heard.empty()) depositArrivals(arrivals, entering.through(heard, repetition), pair, echogram);
    if (passed.empty()) break;
    entering = entering.through(passed, repetition);
  }
  return static_cast<int>(route.openings.size());
}

}  // namespace earshot::rays
