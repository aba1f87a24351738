// Chooses which way to trace a query, and gathers the specular paths for the image method to solve.
#include "propagation/routes/reflected_level.h"

#include "propagation/direct/transmission.h"
#include "propagation/reflections/early_reflections.h"
#include "propagation/reverb/echogram.h"
#include "propagation/routes/guided_tracer.h"

namespace earshot::rays {
namespace {

// Indoors, paths of the third order are many and each is weak. In the open, one may be all that arrives. Chosen by
// hand. A higher order has more paths that the few rays fail to find, and their energy is lost.
constexpr int kSolvedOrderIndoors = 2;
// In the open each end sends this share of a route's rays, since those that meet the sky cost little. Chosen by hand.
// More is steadier and slower.
constexpr double kBothWaysShare = 0.6;
// Rays cast down from the line between the ends. Chosen by hand. More find smaller facets of terrain, at a cast each.
constexpr int kGroundRays = 16;
// Reflectors kept for each end. Their pairs are tried as second-order paths, at about 0.1 µs each. Chosen by hand.
// Fewer miss some of those paths.
constexpr size_t kMaxPairedReflectors = 16;

Chain chainOf(std::span<const Chain::Link> links) {
  Chain chain;
  for (const Chain::Link& link : links) chain.extend(link);
  return chain;
}

Chain reversed(Chain chain) {
  const auto links = std::span(chain.links).first(chain.order);
  std::ranges::reverse(links);
  return chainOf(links);
}

// The facet of a terrain that reflects a sound lies under its line, and is too small for a fan to find. They are listed
// from the listener's side.
std::vector<Chain::Link> facetsUnder(const WorldView& view, const SourceListenerPair& pair) {
  std::vector<Chain::Link> facets;
  for (int index = 0; index < kGroundRays; ++index) {
    const Hit hit = view.closest({lerp(pair.listener, pair.source, (index + 0.5) / kGroundRays), {0, -1, 0}});
    if (hit && hit.instance->mesh->surfaces[hit.surface].area >= kSmallestReflectorSquareMetres)
      facets.push_back({hit.instance->piece->id, hit.surface});
  }
  const auto repeats = std::ranges::unique(facets);
  facets.erase(repeats.begin(), repeats.end());
  return facets;
}

std::vector<Chain::Link> firstReflectorsOf(const GuidedTrace& trace) {
  std::vector<Chain::Link> reflectors;
  for (const Chain& chain : trace.chains) {
    if (chain.order == 1 && reflectors.size() < kMaxPairedReflectors) reflectors.push_back(chain.links[0]);
  }
  return reflectors;
}

std::vector<Chain::Link> reflectorsAround(const Endpoint& end, const SolvedPaths& solved) {
  std::vector<Chain::Link> reflectors;
  for (int index = 0; index < Endpoint::kRays && reflectors.size() < kMaxPairedReflectors; ++index) {
    const auto link = solved.reflectorAt(end.hits[index], {end.point, Endpoint::direction(index)});
    if (link && std::ranges::find(reflectors, *link) == reflectors.end()) reflectors.push_back(*link);
  }
  return reflectors;
}

void addPairs(std::span<const Chain::Link> firsts, std::span<const Chain::Link> lasts, std::vector<Chain>& chains) {
  for (const Chain::Link& first : firsts) {
    for (const Chain::Link& last : lasts) chains.push_back(chainOf(std::array{first, last}));
  }
}

// Beside each path in the open runs one that also meets the ground, somewhere on its way.
void addGroundBounces(const Chain::Link& ground, std::vector<Chain>& chains) {
  for (size_t index = 0, count = chains.size(); index < count; ++index) {
    const Chain chain = chains[index];
    const auto links = std::span(chain.links).first(chain.order);
    if (chain.order == kMaxOrder || std::ranges::find(links, ground) != links.end()) continue;
    for (int place = 0; place <= chain.order; ++place) {
      Chain longer = chainOf(links.first(place));
      longer.extend(ground);
      for (const Chain::Link& link : links.subspan(place)) longer.extend(link);
      chains.push_back(longer);
    }
  }
}

// Either way gives the same energy. But more rays come near a point in a small space than in a large one, and near one
// in mid-air than in a corner.
bool isBetterStart(const Endpoint& one, const Endpoint& other) {
  if (one.isInTheOpen() != other.isInTheOpen()) return one.isInTheOpen();
  return one.volume * other.detectorVolume > other.volume * one.detectorVolume;
}

// Its chains run from the listener.
GuidedTrace traceBetween(const WorldView& view, const SourceListenerPair& pair, const RouteSearch& search) {
  const auto& [diffractionPoints, graphRays] = search;
  const Endpoint source(view, pair.source), listener(view, pair.listener);
  const bool isOutdoors = source.isInTheOpen() && listener.isInTheOpen();
  const bool startsAtSource = !isOutdoors && isBetterStart(source, listener);
  const std::vector<Vec3> back(diffractionPoints.rbegin(), diffractionPoints.rend());
  const Route route = startsAtSource ? findRoute(view, source, {back, graphRays}, listener)
                                     : findRoute(view, listener, {diffractionPoints, graphRays}, source);
  // A jamb is too small for a ray to find, yet its reflection may be most of what gets through a doorway.
  std::vector<Chain::Link> jambs;
  for (const Opening& opening : route.openings) std::ranges::copy(jambsOf(view, opening), std::back_inserter(jambs));
  const std::vector<Chain::Link> ground = facetsUnder(view, pair);
  SolvedPaths solved{isOutdoors ? kMaxOrder : kSolvedOrderIndoors, ground};
  solved.facets.insert(solved.facets.end(), jambs.begin(), jambs.end());

  const bool isBothWays = isOutdoors && route.openings.empty();
  const auto traceFrom = [&](bool isSource) {
    GuidedTrace trace = traceGuided(view, {pair, isSource, isSource ? source : listener, isSource ? listener : source,
                                           route, solved, isBothWays ? kBothWaysShare : 1});
    if (isSource) std::ranges::transform(trace.chains, trace.chains.begin(), reversed);
    return trace;
  };
  GuidedTrace trace = traceFrom(startsAtSource);
  std::vector<Chain>& chains = trace.chains;
  if (isBothWays) {
    // A surface near one end is too small for the other's rays to find.
    const GuidedTrace other = traceFrom(true);
    const std::vector<Chain::Link> firsts = firstReflectorsOf(trace), lasts = firstReflectorsOf(other);
    trace.energy = (trace.energy + other.energy) * 0.5;
    chains.insert(chains.end(), other.chains.begin(), other.chains.end());
    addPairs(firsts, lasts, chains);
  }
  std::vector<Chain::Link> firsts = reflectorsAround(listener, solved), lasts = reflectorsAround(source, solved);
  for (auto* links : {&firsts, &lasts}) {
    links->insert(links->end(), jambs.begin(), jambs.end());
    for (const Chain::Link& link : *links) chains.emplace_back().extend(link);
  }
  addPairs(firsts, lasts, chains);
  if (solved.maxOrder == kMaxOrder && !ground.empty()) addGroundBounces(ground.front(), chains);
  for (const Chain::Link& facet : ground) chains.emplace_back().extend(facet);
  return trace;
}

}  // namespace

int estimateReflectedLevel(const World& world, const SourceListenerPair& pair, const RouteSearch& search,
                           std::span<double> taps, std::span<double> late) {
  const WorldView view = pair.viewOf(world);
  // The inside of a solid is no room.
  const bool isInSolid = isBuried(view, pair.source) || isBuried(view, pair.listener);
  const auto [energy, chains] = isInSolid ? GuidedTrace{} : traceBetween(view, pair, search);

  std::array<double, layout::Waypoint::stride> trajectory{};
  pair.source.write(&trajectory[layout::Waypoint::position]);
  std::array<double, kEchogramSize> overflowEchogram{};
  const int count = solveReflections(world, ChainSet({}, {}, chains, {0, chains.size()}), pair, trajectory,
                                     {taps, 0, overflowEchogram, {}, {}});
  (energy + totalEnergyOf(overflowEchogram)).toBands().write(late.data());
  return count;
}

}  // namespace earshot::rays
