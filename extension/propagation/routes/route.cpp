// Finds the chain of openings between two points.
#include "propagation/routes/route.h"

#include "propagation/diffraction/edges/graph_search.h"
#include "propagation/direct/transmission.h"
#include "propagation/routes/openings/opening_linker.h"
#include "propagation/routes/openings/opening_search.h"

namespace earshot::rays {
namespace {

// A long way has no more edges than that. The simulation follows sound through two walls as well.
constexpr size_t kMaxOpenings = 32, kMaxWalls = 2;
// Two points that both see more of the sky than this share are in no street, and have no openings between them. Chosen
// by hand. More searches open ground for openings; less misses the corners of wide streets.
constexpr double kMaxSkyInStreet = 0.3;
// This many clear lines between the two fans are a way round. Chosen by hand. Fewer take two rooms for one; more split
// one room at its furniture.
constexpr int kMinClearLines = 3;
// A way round is looked for down to this share of what the walls transmit, and no further than the second (−120 dB).
// Reverb loses about half the decibels that diffraction does, which the search allows for. Both were chosen by hand.
// Less visits more of the level.
constexpr double kWeakestAgainstWalls = 0.1, kWeakestEnergy = 1e-12;
// A diffraction point lies on its edge, so a segment is tested from this far along. Chosen by hand. More overlooks a
// wall.
constexpr double kOffEdgeMetres = 0.05;
// A path may shave a corner, and lose this much of its energy there. Chosen by hand: the thinnest wall takes more.
constexpr float kShavedEnergy = 0.1f;

// Whether enough clear lines go round it. The gap between two crates separates no spaces.
bool isBypassed(const Opening& opening, const Endpoint& from, std::span<const Ray> lines, const Endpoint& to) {
  const auto goesRound = [&](const Ray& line) {
    // A ray of either fan may have gone through it already.
    return !opening.metresAlong(line) && !opening.metresAlong(Ray::between(from.point, line.origin)) &&
           !opening.metresAlong(Ray::between(line.at(line.length), to.point));
  };
  return std::ranges::count_if(lines, goesRound) >= kMinClearLines;
}

// Two openings that meet at a corner have too small a space between them to deserve its rays. The second is kept.
void dropBeforeCorners(std::vector<Opening>& openings) {
  for (size_t index = openings.size(); index-- > 1;) {
    const Opening &first = openings[index - 1], &second = openings[index];
    if (distance(first.centre, second.centre) < first.halfWidth + second.halfWidth)
      openings.erase(openings.begin() + static_cast<ptrdiff_t>(index) - 1);
  }
}

size_t wallsAlong(const WorldView& view, Ray line) {
  size_t count = 0;
  for (std::optional<Wall> wall; count < kMaxWalls && (wall = firstWall(view, line)); ++count) {
    const double passed = wall->exitMetres + kSameWallMetres;
    line = {line.at(passed), line.direction, line.length - passed};
  }
  return count;
}

std::vector<Vec3> pathVia(const Endpoint& from, std::span<const Vec3> points, const Endpoint& to) {
  std::vector<Vec3> path{from.point};
  path.insert(path.end(), points.begin(), points.end());
  path.push_back(to.point);
  return path;
}

// The strongest diffracted sound may go through one wall and round the next.
bool isInAir(const WorldView& staticView, std::span<const Vec3> path) {
  for (size_t index = 1; index < path.size(); ++index) {
    const Ray ray = Ray::between(path[index - 1], path[index]);
    if (ray.length > 2 * kOffEdgeMetres &&
        transmissionBetween(staticView, ray.at(kOffEdgeMetres), ray.at(ray.length - kOffEdgeMetres)).energy.mid <
            kShavedEnergy)
      return false;
  }
  return true;
}

std::vector<Opening> doorwaysOn(const WorldView& view, std::span<const Vec3> path) {
  std::vector<Opening> openings = openingsOnPath(view, path);
  // Beside a doorway, a gap with no frame is most likely the same corner, badly placed.
  if (std::ranges::any_of(openings, &Opening::isFramed))
    std::erase_if(openings, [](const Opening& opening) { return !opening.isFramed; });
  return openings;
}

// Where the exits near the ends do not lead to each other, it follows a path through the air all the way.
void mendRoute(const WorldView& view, std::vector<Vec3> path, int graphRays, Route& route) {
  const WorldView staticView = staticViewOf(view);
  if (!isInAir(staticView, path)) {
    const LineOfSight line{path.front(), path.back(), {}};
    const double transmitted = transmissionBetween(view, line.listener, line.source).energy.mid;
    const SlackWay way =
        searchSlackWay({staticView, line}, graphRays, std::max(kWeakestAgainstWalls * transmitted, kWeakestEnergy));
    route.state = way.isFinished ? Route::State::broken : Route::State::unfinished;
    if (way.points.empty()) return;
    path = {line.listener, line.source};
    path.insert(path.begin() + 1, way.points.begin(), way.points.end());
  }
  route.openings = openingsOnPath(view, path, PathSections::alsoOfPassages);
  route.state = Route::State::whole;
}

}  // namespace

Route findRoute(const WorldView& view, const Endpoint& from, const RouteSearch& search, const Endpoint& to) {
  Route route{{}, wallsAlong(view, Ray::between(from.point, to.point)), true};
  if (std::min(from.escapeShare, to.escapeShare) > kMaxSkyInStreet) return route;

  const std::vector<Vec3> path = pathVia(from, search.diffractionPoints, to);
  OpeningChain chain = linkOpenings(view, from, doorwaysOn(view, path), to);
  route.openings = std::move(chain.openings);
  const std::vector<Ray> lines = clearLinesBetween(view, from, to);
  const bool areConnected = std::ssize(lines) >= kMinClearLines;
  if (!chain.isWhole && !areConnected) mendRoute(view, path, search.graphRays, route);
  std::erase_if(route.openings, [&](const Opening& opening) { return isBypassed(opening, from, lines, to); });
  dropBeforeCorners(route.openings);
  if (route.openings.size() > kMaxOpenings) {
    route.openings.resize(kMaxOpenings);
    route.state = Route::State::broken;
  }
  route.isOneSpace = route.openings.empty() && (areConnected || route.wallCount == 0);
  return route;
}

}  // namespace earshot::rays
