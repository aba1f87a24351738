// Keeps the two strongest paths over edges, and joins them with the ways that the profiles found.
#include "propagation/diffraction/edges/edge_paths.h"

#include "propagation/diffraction/edges/edge_search.h"
#include "propagation/diffraction/edges/graph_search.h"

namespace earshot::rays {
namespace {

namespace Query = layout::DiffractionQuery;
namespace Kept = layout::PackedEdgePaths;
namespace Path = layout::PackedEdgePath;
namespace Row = layout::DiffractionEdge;

// Shares of free field's mid-band energy. Where the profiles' ways bring the first, no path over edges can add much.
// Where any path brings the second, no long way can. Chosen by hand. Less searches more often.
constexpr double kAmpleEnergy = 0.06, kAmpleForLongWays = 3e-3;
// A new path needs this many times a kept one's energy to replace it. Chosen by hand. Less flips between equal paths,
// and more holds on to a weaker one.
constexpr double kHysteresis = 1.25;
// A followed path that falls to this share of its energy in one tick has been blocked, so a search starts at once.
// Chosen by hand. More searches more often.
constexpr double kSuddenLoss = 0.25;
// If it had this share of free field's energy (−70 dB), even a long way is searched for out of turn. Chosen by hand.
// More lets an audible way drop out in a crowd, and less makes the slowest ticks slower.
constexpr double kUrgentEnergy = 1e-7;
// Two paths are the same way round if they leave both ends within 25° of each other. Chosen by hand. Less counts the
// jamb and the lintel of one doorway as two ways.
constexpr double kSameWayCosine = 0.9;
// A path over edges stands in for a profile's way that it has this many times the energy of. That way then passes a
// slit beside a door, or a prop beside the doorway. Chosen by hand. Less lets the facets of a round thing be heard.
constexpr double kStrongerThanProfiles = 4;
// Paths whose lengths differ by less are one. Chosen by hand: a profile's way is within this of the shortest, unless it
// has missed a doorway's middle or gone round a prop.
constexpr double kSamePathMetres = 0.02;

TautPath readPath(const WorldView& view, const double* values) {
  TautPath path;
  for (int index = 0; index < std::min<double>(values[Path::edgeCount], Path::maxEdges); ++index) {
    const double* row = &values[Path::edges + index * Row::stride];
    const auto edgeSpan = EdgeSpan::find(view, static_cast<int32_t>(row[Row::piece]),
                                         static_cast<int32_t>(row[Row::edge]), row[Row::from], row[Row::to]);
    if (!edgeSpan) return {};
    path.contacts.push_back({*edgeSpan, row[Row::along]});
  }
  return path;
}

void writePath(const TautPath& path, double* values) {
  values[Path::edgeCount] = static_cast<double>(path.contacts.size());
  double* row = &values[Path::edges];
  for (const auto& [edgeSpan, along] : path.contacts) {
    row[Row::piece] = edgeSpan.piece;
    row[Row::edge] = edgeSpan.edge;
    row[Row::from] = edgeSpan.from;
    row[Row::to] = edgeSpan.to;
    row[Row::along] = along;
    row += Row::stride;
  }
}

bool isSameWay(const DiffractionPath& a, const DiffractionPath& b) {
  const Vec3 axis = normalized(a.source - a.listener);
  const auto agree = [&](const Vec3& end, const Vec3& one, const Vec3& other) {
    // Both sides of a far pillar lie in nearly one direction.
    return dot(normalized(one - end), normalized(other - end)) > kSameWayCosine &&
           dot(perpendicularPart(one - end, axis), perpendicularPart(other - end, axis)) >= 0;
  };
  return agree(a.listener, a.contacts.front().point, b.contacts.front().point) &&
         agree(a.source, a.contacts.back().point, b.contacts.back().point);
}

double energyOf(const DiffractionPath& path) { return std::pow(static_cast<double>(path.relativeGain().mid), 2); }

// Where both have found one path, the profiles know more of its shape and of the gap that it passes.
bool addsTo(const WaysRound& ways, double waysEnergy, const TautPath& taut) {
  if (!ways.covers(taut.path)) return true;
  const auto same = std::ranges::find_if(ways.paths, [&](const auto& way) { return isSameWay(way, taut.path); });
  if (same != ways.paths.end() && taut.transmittedEnergy.mid == 1) {
    const double shorterMetres = same->metres() - taut.path.metres();
    if (shorterMetres > -kSamePathMetres) return shorterMetres > kSamePathMetres;
  }
  return taut.energy >= kStrongerThanProfiles * waysEnergy;
}

double strongestOf(std::span<const TautPath> paths) {
  return paths.empty() ? 0 : std::ranges::max(paths, {}, &TautPath::energy).energy;
}

// The first `keptCount` candidates are those that were followed.
std::vector<TautPath> choose(std::vector<TautPath> candidates, size_t keptCount, double weakestEnergy) {
  std::vector<std::pair<double, size_t>> ranks;
  for (size_t index = 0; index < candidates.size(); ++index)
    ranks.emplace_back(-candidates[index].energy * (index < keptCount ? kHysteresis : 1), index);
  std::ranges::sort(ranks);
  std::vector<TautPath> chosen;
  for (const auto& [rank, index] : ranks) {
    TautPath& candidate = candidates[index];
    const double least = chosen.empty() ? weakestEnergy : chosen.front().energy * kSecondPathShare;
    const auto repeats = [&](const TautPath& other) { return isSameWay(other.path, candidate.path); };
    if (std::ssize(chosen) < Kept::count && std::ssize(candidate.contacts) <= Path::maxEdges &&
        candidate.energy >= least && candidate.energy > 0 && std::ranges::none_of(chosen, repeats))
      chosen.push_back(std::move(candidate));
  }
  return chosen;
}

std::vector<TautPath> renewPaths(const WorldView& view, const LineOfSight& line, double waysEnergy,
                                 std::span<const double> query, std::span<double> kept) {
  const PathContext plain{view, line}, thorough{view, line, true};
  std::vector<TautPath> paths;
  for (int index = 0; index < Kept::count; ++index) {
    TautPath path = readPath(view, &kept[Kept::paths + index * kEdgePathSize]);
    if (!path.contacts.empty()) paths.push_back(tightened(index == 0 ? thorough : plain, std::move(path)));
  }
  const size_t keptCount = paths.size();
  const double weakest = std::max(query[Query::weakestEnergy], waysEnergy * kSecondPathShare);
  const bool isBlocked = std::max(strongestOf(paths), waysEnergy) < kSuddenLoss * kept[Kept::energy];
  if (query[Query::search] != 0 || isBlocked) {
    const double wanted = std::max(weakest, strongestOf(paths) * kSecondPathShare);
    const EdgeSearchLimits limits{static_cast<size_t>(query[Query::candidateEdges]),
                                  static_cast<int>(query[Query::rayBudget]), wanted};
    std::ranges::move(searchNearEdges(plain, limits), std::back_inserter(paths));
    kept[Kept::outcome] = layout::SearchOutcome::finished;
    const double strongest = std::max(strongestOf(paths), waysEnergy);
    const bool isUrgent = isBlocked && kept[Kept::energy] > kUrgentEnergy;
    if (strongest < kAmpleForLongWays && query[Query::graphRayBudget] < 0 && !isUrgent) {
      kept[Kept::outcome] = layout::SearchOutcome::unfinished;
    } else if (strongest < kAmpleForLongWays && (query[Query::graphRayBudget] > 0 || isBlocked)) {
      auto [path, isFinished] = searchEdgeGraph(thorough, std::max(static_cast<int>(query[Query::graphRayBudget]), 1),
                                                std::max(weakest, strongest));
      paths.push_back(std::move(path));
      if (!isFinished) kept[Kept::outcome] = layout::SearchOutcome::unfinished;
    }
  }
  return choose(std::move(paths), keptCount, weakest);
}

}  // namespace

std::vector<DiffractionPath> withEdgePaths(const WorldView& view, const LineOfSight& line, WaysRound ways,
                                           std::span<const double> query, std::span<double> kept) {
  double waysEnergy = 0;
  for (const DiffractionPath& way : ways.paths) waysEnergy += energyOf(way);
  const bool isNeeded = waysEnergy < kAmpleEnergy;
  kept[Kept::outcome] = isNeeded ? layout::SearchOutcome::followed : layout::SearchOutcome::notNeeded;
  std::vector<TautPath> found = isNeeded ? renewPaths(view, line, waysEnergy, query, kept) : std::vector<TautPath>();
  const double strongest = strongestOf(found);
  kept[Kept::energy] = std::max(strongest, std::min(waysEnergy, kAmpleEnergy));
  for (size_t index = 0; index < Kept::count; ++index)
    writePath(index < found.size() ? found[index] : TautPath{}, &kept[Kept::paths + index * kEdgePathSize]);

  std::erase_if(found, [&](const TautPath& taut) { return !addsTo(ways, waysEnergy, taut); });
  std::vector<DiffractionPath> paths = std::move(ways.paths);
  for (TautPath& taut : found) {
    // It fades out towards the energy at which it would be dropped.
    const double least = std::max(strongest, waysEnergy) * kSecondPathShare;
    const double share = std::clamp(taut.energy / least - 1, 0.0, 1.0);
    taut.path.shapeGain = taut.path.shapeGain * share;
    taut.path.gain = taut.path.gain * share;
    const auto same =
        std::ranges::find_if(paths, [&](const DiffractionPath& way) { return isSameWay(way, taut.path); });
    if (same == paths.end()) {
      paths.push_back(std::move(taut.path));
    } else if (energyOf(taut.path) > energyOf(*same) || taut.path.metres() < same->metres() - kSamePathMetres) {
      *same = std::move(taut.path);
    }
  }
  std::ranges::stable_sort(paths, std::greater(), energyOf);
  return paths;
}

}  // namespace earshot::rays
