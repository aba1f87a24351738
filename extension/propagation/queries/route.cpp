#include "propagation/queries/route.h"

#include "propagation/direct/transmission.h"
#include "propagation/queries/opening_search.h"

namespace earshot::rays {
namespace {

// With more, each space would have too few rays. The simulation follows sound through two walls as well.
constexpr size_t kMostOpenings = 4, kMostWalls = 2;
// Two points that both see more of the sky than this share are in no street, and have no openings between them.
constexpr double kMostSkyInStreet = 0.3;

// Points this far along the rays of two fans are joined. This many clear lines of the 40 are a way round, and this
// many spare the search for exits; a doorway lets one or two through.
constexpr double kJoinedShare = 0.85, kFurthestJoinedMetres = 10;
constexpr int kLeastClearLines = 3, kLinesInOneSpace = 6;
// Each costs about 400 rays, and finds up to three openings.
constexpr int kMostSearches = 2;

// A space is seen from this far beyond its opening, clear of the frame.
constexpr double kOutsideMetres = 0.6;
// What counts against a pair of exits, as metres more to go.
constexpr double kMetresPerExit = 3, kMetresPerShutExit = 15, kMetresOutOfSight = 30;

// Leaving a point's space by one of its exits, or by none.
struct Leaving {
  std::optional<Opening> exit;
  Vec3 outside;
  double metres = 0;
};

std::vector<Leaving> waysToLeave(const View& view, const Endpoint& end) {
  std::vector<Leaving> ways{{std::nullopt, end.point}};
  for (const Opening& exit : exitsAround(view, end)) {
    ways.push_back({exit, exit.centre + exit.forwards * kOutsideMetres,
                    distance(end.point, exit.centre) + (exit.isShut ? kMetresPerShutExit : kMetresPerExit)});
  }
  return ways;
}

struct Meeting {
  Leaving out, in;
  double metres = kFarMetres;
  bool isInSight = false;
};

// The two with the shortest way between. Those that are in sight of each other come first.
Meeting nearestOf(const View& fixed, std::span<const Leaving> outs, std::span<const Leaving> ins) {
  Meeting nearest;
  for (const Leaving& out : outs) {
    for (const Leaving& in : ins) {
      if (!out.exit && !in.exit) continue;
      const bool areBoth = out.exit && in.exit;
      const bool isInSight = (areBoth && distance(out.exit->centre, in.exit->centre) < kSameOpeningMetres) ||
                             !fixed.isBlocked(Ray::between(out.outside, in.outside));
      const double metres = out.metres + in.metres + distance(out.outside, in.outside) +
                            (isInSight ? 0 : (areBoth ? 1 : 2) * kMetresOutOfSight);
      if (metres < nearest.metres) nearest = {out, in, metres, isInSight};
    }
  }
  return nearest;
}

std::vector<Ray> clearLinesBetween(const View& view, const Endpoint& from, const Endpoint& to) {
  std::vector<Ray> lines;
  for (int index = 0; index < Endpoint::kRays; ++index) {
    const auto pointOf = [&](const Endpoint& end) {
      return end.point +
             Endpoint::direction(index) * std::min(kJoinedShare * end.hits[index].metres, kFurthestJoinedMetres);
    };
    const Ray line = Ray::between(pointOf(from), pointOf(to));
    if (!view.isBlocked(line)) lines.push_back(line);
  }
  return lines;
}

// The gap between two crates parts no spaces.
bool isBypassed(const Opening& opening, const Endpoint& from, std::span<const Ray> lines, const Endpoint& to) {
  const auto goesRound = [&](const Ray& line) {
    // A ray of either fan may have gone through it already.
    return !opening.metresAlong(line) && !opening.metresAlong(Ray::between(from.point, line.origin)) &&
           !opening.metresAlong(Ray::between(line.at(line.length), to.point));
  };
  return std::ranges::count_if(lines, goesRound) >= kLeastClearLines;
}

Opening reversed(const View& view, const Opening& opening) {
  return openingAt(view, {opening.centre, -opening.forwards}).value_or(opening.flipped());
}

Vec3 beyond(const Opening& opening, double sense) {
  return opening.centre + opening.forwards * (sense * kOutsideMetres);
}

// Fills the holes in a chain of openings: wherever one does not lead to the space of the next, their exits are tried.
class Linker {
 public:
  explicit Linker(const View& view) : view_(view), fixed_(fixedOf(view)) {}

  void link(const Endpoint& from, const Endpoint& to) {
    if (searches_ == kMostSearches || sharesSpace(from, to)) return;
    ++searches_;
    const auto [out, in, metres, isInSight] = nearestOf(fixed_, waysToLeave(view_, from), waysToLeave(view_, to));
    const bool isOneOpening = out.exit && in.exit && distance(out.exit->centre, in.exit->centre) < kSameOpeningMetres;
    if (out.exit) add(*out.exit);
    if (isInSight && !isOneOpening) addPassed(out.outside, in.outside);
    if (!isInSight && (out.exit || in.exit)) link({view_, out.outside}, {view_, in.outside});
    if (in.exit && !isOneOpening) add(reversed(view_, *in.exit));
  }

  void linkVia(const Endpoint& from, std::span<const Opening> known, const Endpoint& to) {
    for (size_t index = 0; index <= known.size(); ++index) {
      const bool isFirst = index == 0, isLast = index == known.size();
      const Vec3 start = isFirst ? from.point : beyond(known[index - 1], 1);
      const Vec3 end = isLast ? to.point : beyond(known[index], -1);
      if (fixed_.isBlocked(Ray::between(start, end))) {
        link(isFirst ? from : Endpoint(view_, start), isLast ? to : Endpoint(view_, end));
      } else if (!known.empty()) {
        addPassed(start, end);
      }
      if (!isLast) add(known[index]);
    }
  }

  std::vector<Opening> openings;

 private:
  bool sharesSpace(const Endpoint& from, const Endpoint& to) const {
    return std::ssize(clearLinesBetween(view_, from, to)) >= kLinesInOneSpace;
  }

  // Two spaces may see each other through one more doorway.
  void addPassed(const Vec3& from, const Vec3& to) {
    for (const Opening& opening : openingsOnWay(view_, std::array{from, to})) add(opening);
  }

  void add(const Opening& opening) {
    const auto isSame = [&](const Opening& other) {
      return distance(other.centre, opening.centre) < kSameOpeningMetres;
    };
    if (std::ranges::none_of(openings, isSame)) openings.push_back(opening);
  }

  const View &view_, fixed_;
  int searches_ = 0;
};

size_t wallsAlong(const View& view, Ray line) {
  size_t count = 0;
  for (std::optional<Wall> wall; count < kMostWalls && (wall = firstWall(view, line)); ++count) {
    const double passed = wall->exitMetres + kTouchMetres;
    line = {line.at(passed), line.direction, line.length - passed};
  }
  return count;
}

}  // namespace

Route findRoute(const View& view, const Endpoint& from, std::span<const Vec3> bends, const Endpoint& to) {
  Route route{{}, wallsAlong(view, Ray::between(from.point, to.point)), true};
  if (std::min(from.escapeShare, to.escapeShare) > kMostSkyInStreet) return route;

  std::vector<Vec3> way{from.point};
  way.insert(way.end(), bends.begin(), bends.end());
  way.push_back(to.point);
  route.openings = openingsOnWay(view, way);
  // Beside a doorway, a gap with no frame is most likely the same bend, badly placed.
  if (std::ranges::any_of(route.openings, &Opening::isFramed))
    std::erase_if(route.openings, [](const Opening& opening) { return !opening.isFramed; });
  Linker linker(view);
  linker.linkVia(from, route.openings, to);
  route.openings = std::move(linker.openings);
  const std::vector<Ray> lines = clearLinesBetween(view, from, to);
  const bool areJoined = std::ssize(lines) >= kLeastClearLines;
  std::erase_if(route.openings, [&](const Opening& opening) { return isBypassed(opening, from, lines, to); });
  route.openings.resize(std::min(route.openings.size(), kMostOpenings));
  route.isOneSpace = route.openings.empty() && (areJoined || route.wallCount == 0);
  return route;
}

}  // namespace earshot::rays
