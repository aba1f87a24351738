// Calls the kernels with random sources and listeners, and checks that all results are finite.
#include "stress/solver.h"

#include "propagation/diffraction/diffraction.h"
#include "propagation/diffraction/edges/edge_paths.h"

#include <algorithm>
#include <cmath>

#include "constants.h"
#include "layouts.h"
#include "propagation/reverb/tail_pooling.h"
#include "stress/levels.h"

namespace earshot::stress {
namespace {

using namespace layout;

constexpr int kReflectionTaps = 12;

bool isAllFinite(const Doubles& values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

}  // namespace

Solver::Solver(uint32_t seed) : random_(seed), path_(rays::kEdgePathsSize), taps_(kReflectionTaps * Tap::stride) {}

Doubles Solver::placeAtRandom(const Handle& world) {
  Doubles placement(Placement::size);
  // Now and then exactly in a wall, outside, or as far off as a script lets a point be.
  static constexpr double kAwkward[] = {0, kRoomHalfMetres, kRoomHalfMetres - 0.1, -8, 3e7};
  for (int i = 0; i < 6; ++i) placement[i] = random_.oneIn(15) ? random_.among(kAwkward) : random_.between(-5, 5);
  placement[Placement::reachMetres] = 0.5;
  placement[Placement::keepsSide] = random_.below(2);
  callKernel("placePoint", {world, placement});
  require(isAllFinite(placement), "a placed point is not finite");
  return placement;
}

Snapshot Solver::trace(Snapshot snapshot) {
  std::copy_n(placeAtRandom(snapshot.world).begin(), 3, snapshot.listener.begin());
  Doubles query(TraceQuery::size);
  std::ranges::copy(snapshot.listener, &query[TraceQuery::listener]);
  query[TraceQuery::seed] = random_.below(1000);
  query[TraceQuery::fanRays] = 128;
  query[TraceQuery::segments] = 1500;
  query[TraceQuery::segmentsThroughWalls] = 400;
  query[TraceQuery::segmentsThroughWalls + 1] = 100;
  query[TraceQuery::maxPathMetres] = 5000;
  query[TraceQuery::energyFloor] = 1e-6;
  query[TraceQuery::smallestReflectorSquareMetres] = kSmallestReflectorSquareMetres;
  snapshot.rays =
      callKernel("traceRays", {snapshot.world, query, snapshot.rays ? Handles{snapshot.rays} : Handles{}}).handle;
  Doubles ends = placeAtRandom(snapshot.world);
  std::ranges::copy(snapshot.listener, &ends[3]);
  require(callKernel("hiddenShareBetween", {snapshot.world, ends, 1.0}).number <= 1, "a hidden share is no share");
  if (!snapshot.chains) snapshot.chains = callKernel("noChains", {}).handle;
  snapshot.chains = callKernel("renewChains", {snapshot.chains, used_, Handles{snapshot.rays}, 3.0, 300.0}).handle;
  return snapshot;
}

Doubles Solver::pairIn(const Snapshot& snapshot) {
  const Doubles source = placeAtRandom(snapshot.world);
  Doubles pair(PackedPair::size);
  std::copy_n(random_.oneIn(15) ? snapshot.listener.data() : source.data(), 3, &pair[PackedPair::source]);
  std::ranges::copy(snapshot.listener, &pair[PackedPair::listener]);
  pair[PackedPair::sourceRadius] = pair[PackedPair::listenerRadius] = random_.between(0.01, 1);
  pair[PackedPair::sourceClearance] = source[Placement::clearance];
  pair[PackedPair::ignoredBody] = random_.below(3);
  pair[PackedPair::speedOfSound] = 343;
  std::fill_n(&pair[PackedPair::airPerMetre], 3, 0.001);
  std::fill_n(&pair[PackedPair::coneGain], 3, 1);
  callKernel("placeSource", {snapshot.world, pair, static_cast<double>(random_.below(3))});
  require(isAllFinite(pair), "a placed source is not finite");
  return pair;
}

void Solver::diffract(const Snapshot& snapshot, Doubles& pair) {
  Doubles query(DiffractionQuery::size), trajectory(Waypoint::stride), result(rays::kDiffractionSize),
      taps(PackedDiffraction::maxReflected * Tap::stride);
  std::copy_n(&pair[PackedPair::source], 3, &trajectory[Waypoint::position]);
  std::ranges::copy(std::array{2.3, 14.7, 91.6}, &query[DiffractionQuery::wavenumbers]);
  query[DiffractionQuery::reflects] = 1;
  query[DiffractionQuery::candidateEdges] = 60;
  query[DiffractionQuery::rayBudget] = 400;
  query[DiffractionQuery::graphRayBudget] = 4000;
  query[DiffractionQuery::weakestEnergy] = 1e-7;
  for (const double search : {0, 1}) {
    query[DiffractionQuery::search] = search;
    query[DiffractionQuery::isBlocked] = !random_.oneIn(4);
    callKernel("solveDiffraction", {snapshot.world, pair, query, trajectory, path_, result, taps});
    require(isAllFinite(result) && isAllFinite(taps) && isAllFinite(path_), "a diffraction path is not finite");
    counts["diffractionPaths"] += result[PackedDiffraction::pathCount] > 0;
  }
}

void Solver::reflect(const Snapshot& snapshot, Doubles& pair) {
  Doubles trajectory(Waypoint::stride), flight(TimeOfFlight::size), overflowEchogram(rays::kEchogramSize),
      echogram(rays::kEchogramSize);
  std::copy_n(&pair[PackedPair::source], 3, &trajectory[Waypoint::position]);
  trajectory[Waypoint::velocity] = random_.oneIn(4) ? random_.between(-400, 400) : 0;
  std::ranges::copy(snapshot.listener, &flight[TimeOfFlight::anchor]);
  callKernel("solveTimeOfFlight", {pair, trajectory, flight});

  used_ = std::vector<uint8_t>(static_cast<size_t>(callKernel("chainCount", {snapshot.chains}).number));
  tapCount_ = callKernel("solveReflections",
                         {snapshot.world, snapshot.chains, pair, trajectory, taps_, tapCount_, overflowEchogram, used_})
                  .number;
  counts["reflections"] += static_cast<int>(tapCount_);

  Doubles sourceRoom(SourceRoom::size), summary(ReverbSummary::size),
      nodes(kOctaveCount * EnvelopeNode::maxPerOctave * EnvelopeNode::stride);
  callKernel("estimateSourceRoom", {snapshot.world, pair, 6.0, sourceRoom});
  Doubles spans(EchogramSpan::count * EchogramSpan::stride), average(rays::kEchogramSize + rays::kCarriedSize);
  for (size_t at = EchogramSpan::share; at < spans.size(); at += EchogramSpan::stride) spans[at] = !random_.oneIn(8);
  Doubles perSpan{8, 4};
  counts["reverbs"] += callKernel("gatherEchogram", {snapshot.world, Handles{snapshot.rays}, snapshot.chains, pair,
                                                     sourceRoom, spans, average, perSpan})
                           .number > 0;
  callKernel("poolTail", {average, spans, echogram});
  require(isAllFinite(echogram), "a pooled tail is not finite");
  Doubles corners, route(rays::kEchogramSize), kept(kOctaveCount, 0.5);
  if (random_.oneIn(4)) callKernel("traceRouteEchogram", {snapshot.world, pair, corners, 500.0, 1.0, 1.0, route});
  callKernel("mixEchograms", {echogram, kept, route, 0.5});
  require(isAllFinite(echogram), "a route's reverb is not finite");
  callKernel("shapeEnvelope", {echogram, overflowEchogram, 16.0, random_.between(0.1, 4), nodes, summary});
  require(isAllFinite(flight) && isAllFinite(taps_), "a tap is not finite");
  require(isAllFinite(sourceRoom) && isAllFinite(nodes) && isAllFinite(summary), "the late reverb is not finite");
}

void Solver::solve(const Snapshot& snapshot) {
  Doubles pair = pairIn(snapshot), occlusion(PackedOcclusion::size), ends(pair.begin(), pair.begin() + 6);
  random_.corrupt(ends, 12);
  counts["hits"] += callKernel("castRay", {snapshot.world, ends, 0.0}).number >= 0;
  callKernel("measureOcclusion", {snapshot.world, pair, occlusion, 1.0});
  require(isAllFinite(occlusion), "the occlusion is not finite");
  diffract(snapshot, pair);
  reflect(snapshot, pair);
}

}  // namespace earshot::stress
