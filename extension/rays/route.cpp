#include "rays/route.h"

#include "rays/crossing.h"
#include "rays/sampling.h"

namespace earshot::rays {
namespace {

constexpr size_t kMostOpenings = 3, kMostWalls = 2;

constexpr double kIntoWallMetres[] = {0.03, 0.25}, kIntoOpeningMetres = 0.4, kOffEdgeMetres = 0.05;
constexpr int kFrameRays = 8, kLeastFrameHits = 3;
constexpr double kFrameMetres = 0.9;

// Points this far along the rays of the two fans are joined, and this many clear lines are a way round.
constexpr double kJoinedShare = 0.85, kFurthestJoinedMetres = 10;
constexpr int kLeastClearLines = 3;

constexpr int kLevelRays = 80;
constexpr double kSmallestWallArea = 6;
constexpr size_t kMostWallsSeen = 12, kMostExits = 5;
constexpr double kOutsideMetres = 0.6;
// What counts against a pair of exits, as metres more to go.
constexpr double kMetresPerExit = 3, kMetresPerShutExit = 15, kMetresOutOfSight = 30;

// Its wall is the largest surface beside the bend that has the two sides apart, and so not the jamb of a door.
Gap gapAtBend(const View& view, const Vec3& before, const Vec3& bend, const Vec3& after) {
  const Vec3 arriving = unit(bend - before), leaving = unit(after - bend), inwards = unit(leaving - arriving);
  Gap gap{bend - inwards * kIntoOpeningMetres, unit(arriving + leaving)};
  double largest = 0;
  for (const Vec3& from : {before, after}) {
    for (const double depth : kIntoWallMetres) {
      const Vec3 aim = bend + unit(across(inwards, unit(bend - from))) * depth;
      const Ray ray{from, unit(aim - from), distance(from, aim) + 2 * kSameOpeningMetres};
      const Hit hit = view.closest(ray);
      if (!hit || hit.instance->mesh->surfaces[hit.surface].area <= largest) continue;
      Plane plane = planeBehind(hit, ray);
      if (plane.heightOf(after) < plane.heightOf(before)) plane = plane.flipped();
      if (std::abs(plane.heightOf(bend)) > kIntoOpeningMetres || plane.heightOf(before) > 0 ||
          plane.heightOf(after) < 0)
        continue;
      largest = hit.instance->mesh->surfaces[hit.surface].area;
      const Vec3 outwards = unit(across(bend - ray.at(hit.metres), plane.normal));
      gap = {bend - plane.normal * plane.heightOf(bend) + outwards * kIntoOpeningMetres, plane.normal};
    }
  }
  return gap;
}

// A wall that a straight stretch goes through without touching it is met by rays beside that stretch.
std::optional<Gap> gapOnStretch(const View& view, const Ray& stretch) {
  const Vec3 side = perpendicular(stretch.direction), up = cross(side, stretch.direction);
  std::vector<Gap> found;
  for (int index = 0; index < kFrameRays; ++index) {
    const double angle = 2 * kPi * index / kFrameRays;
    const Vec3 offset = (side * std::cos(angle) + up * std::sin(angle)) * kFrameMetres;
    const Ray ray{stretch.origin + offset, stretch.direction, stretch.length};
    const Hit hit = view.closest(ray);
    if (!hit) continue;
    const Plane plane = planeBehind(hit, ray);
    const double metres = -plane.heightOf(stretch.origin) / dot(plane.normal, stretch.direction);
    if (metres > 0 && metres < stretch.length) found.push_back({stretch.at(metres), plane.normal});
  }
  for (const Gap& gap : found) {
    const auto isSame = [&](const Gap& other) { return distance(other.centre, gap.centre) < kIntoOpeningMetres; };
    if (std::ranges::count_if(found, isSame) >= kLeastFrameHits) return gap;
  }
  return std::nullopt;
}

void addNew(const View& view, const Gap& gap, std::vector<Opening>& openings) {
  const std::optional<Opening> opening = openingAt(view, gap);
  const auto isSame = [&](const Opening& other) {
    return distance(other.centre, opening->centre) < kSameOpeningMetres;
  };
  if (opening && std::ranges::none_of(openings, isSame)) openings.push_back(*opening);
}

std::vector<Opening> openingsOnWay(const View& view, const View& fixed, std::span<const Vec3> way) {
  std::vector<Opening> openings;
  for (size_t first = 1, last = 1; first < way.size(); first = ++last) {
    const Vec3 &before = way[first - 1], &point = way[first];
    if (const auto passed = gapOnStretch(fixed, Ray::between(before, point))) addNew(view, *passed, openings);
    // The two edges of a frame are one opening.
    while (last + 2 < way.size() && distance(point, way[last + 1]) < kSameOpeningMetres) ++last;
    if (first + 1 < way.size()) addNew(view, gapAtBend(fixed, before, point, way[last + 1]), openings);
  }
  return openings;
}

bool goesThroughWall(const View& fixed, std::span<const Vec3> way) {
  for (size_t index = 1; index < way.size(); ++index) {
    const Ray stretch = Ray::between(way[index - 1], way[index]);
    if (stretch.length < kSameOpeningMetres && index > 1 && index + 1 < way.size()) continue;
    if (fixed.isBlocked({stretch.at(kOffEdgeMetres), stretch.direction, stretch.length - 2 * kOffEdgeMetres}))
      return true;
  }
  return false;
}

// The holes in the walls, floor and ceiling round a point: where a ray flies on through the plane of one of them.
std::vector<Opening> exitsAround(const View& view, const View& fixed, const Endpoint& end) {
  struct Side {
    Hit hit;
    Plane plane;
  };
  std::vector<Side> sides;
  std::vector<Ray> legs;
  Random random(1);
  const auto note = [&](const Ray& ray, const Hit& hit) {
    legs.push_back({ray.origin, ray.direction, hit.metres});
    if (!hit) return;
    // Scattered rays find the holes that the point sees edgeways.
    Ray scattered{justBefore(ray, hit.metres), random.scattered(hit.normalFacing(ray.direction))};
    scattered.length = fixed.closest(scattered).metres;
    legs.push_back(scattered);
    const auto isSame = [&](const Side& side) {
      return side.hit.instance == hit.instance && side.hit.surface == hit.surface;
    };
    if (sides.size() < kMostWallsSeen && hit.instance->mesh->surfaces[hit.surface].area >= kSmallestWallArea &&
        std::ranges::none_of(sides, isSame))
      sides.push_back({hit, planeBehind(hit, ray)});
  };
  for (int index = 0; index < Endpoint::kRays; ++index) note({end.point, Endpoint::direction(index)}, end.hits[index]);
  for (int index = 0; index < kLevelRays; ++index) {
    const double angle = 2 * kPi * (index + kGoldenShare) / kLevelRays;
    const Ray ray{end.point, {std::cos(angle), 0, std::sin(angle)}};
    note(ray, fixed.closest(ray));
  }

  std::vector<Opening> exits;
  for (const Ray& leg : legs) {
    std::optional<Gap> gap;
    double nearest = leg.length;
    for (const auto& [hit, plane] : sides) {
      const double cosine = dot(plane.normal, leg.direction), depth = -plane.heightOf(leg.origin);
      if (!(depth > 0 && depth < nearest * cosine)) continue;
      const Vec3 point = leg.at(depth / cosine);
      const Surface& surface = hit.instance->mesh->surfaces[hit.surface];
      const Vec3 own = hit.instance->pose.undo(point);
      if (!surface.box.holds(own - surface.plane.normal * surface.plane.heightOf(own))) continue;
      nearest = depth / cosine;
      gap = {point, plane.normal};
    }
    const auto holdsIt = [&](const Opening& exit) { return exit.metresAlong(leg).has_value(); };
    if (gap && exits.size() < kMostExits && std::ranges::none_of(exits, holdsIt)) addNew(view, *gap, exits);
  }
  return exits;
}

// Leaving a point's space by one of its exits, or by none.
struct Leaving {
  std::optional<Opening> exit;
  Vec3 outside;
  double metres = 0;
};

std::vector<Leaving> waysToLeave(const View& view, const View& fixed, const Endpoint& end) {
  std::vector<Leaving> ways{{std::nullopt, end.point}};
  for (const Opening& exit : exitsAround(view, fixed, end)) {
    ways.push_back({exit, exit.centre + exit.forwards * kOutsideMetres,
                    distance(end.point, exit.centre) + (exit.isShut ? kMetresPerShutExit : kMetresPerExit)});
  }
  return ways;
}

struct Meeting {
  Leaving out, in;
  double metres = kFarMetres;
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
      if (metres < nearest.metres) nearest = {out, in, metres};
    }
  }
  return nearest;
}

std::vector<Opening> openingsByExits(const View& view, const View& fixed, const Endpoint& from, const Endpoint& to) {
  const Meeting meeting = nearestOf(fixed, waysToLeave(view, fixed, from), waysToLeave(view, fixed, to));
  std::vector<Opening> openings;
  if (meeting.out.exit) openings.push_back(*meeting.out.exit);
  if (meeting.in.exit) addNew(view, {meeting.in.exit->centre, -meeting.in.exit->forwards}, openings);
  return openings;
}

// A room between two openings may have another on the way.
std::optional<Opening> openingBetween(const View& view, const View& fixed, const Opening& first, const Opening& last) {
  std::optional<Opening> nearest;
  double least = kFarMetres;
  for (const Opening& exit : exitsAround(view, fixed, {view, first.centre + first.forwards * kOutsideMetres})) {
    const double metres = distance(first.centre, exit.centre) + distance(exit.centre, last.centre);
    const bool partsThem = dot(exit.centre - first.centre, exit.forwards) > kSameOpeningMetres &&
                           dot(last.centre - exit.centre, exit.forwards) > kSameOpeningMetres;
    if (partsThem && metres < least) std::tie(least, nearest) = std::pair(metres, exit);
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
  if (from.isInTheOpen() && to.isInTheOpen()) return route;

  const View fixed{view.world, view.ignoredBody, true, view.ignoredParts};
  std::vector<Vec3> way{from.point};
  way.insert(way.end(), bends.begin(), bends.end());
  way.push_back(to.point);
  route.openings = openingsOnWay(view, fixed, way);
  // Beside a doorway, a gap with no frame is most likely the same bend, badly placed.
  const size_t unframed = std::ranges::any_of(route.openings, &Opening::isFramed)
                              ? std::erase_if(route.openings, [](const Opening& opening) { return !opening.isFramed; })
                              : 0;
  const std::vector<Ray> lines = clearLinesBetween(view, from, to);
  const bool areJoined = std::ssize(lines) >= kLeastClearLines;
  // The direct sound may go through a wall whose doorway is far off its way, but the reverb goes through the doorway.
  if (!areJoined && (route.openings.empty() || unframed > 0 || goesThroughWall(fixed, way))) {
    std::vector<Opening> exits = openingsByExits(view, fixed, from, to);
    if (exits.size() >= route.openings.size()) route.openings = std::move(exits);
  }
  // The gap between two crates parts no spaces.
  std::erase_if(route.openings, [&](const Opening& opening) {
    const auto goesRound = [&](const Ray& line) {
      // A ray of either fan may have gone through it already.
      const Vec3 end = line.at(line.length);
      return !opening.metresAlong(line) && !opening.metresAlong(Ray::between(from.point, line.origin)) &&
             !opening.metresAlong(Ray::between(end, to.point));
    };
    return std::ranges::count_if(lines, goesRound) >= kLeastClearLines;
  });
  if (route.openings.size() == 2 && route.wallCount > 1) {
    if (const auto between = openingBetween(view, fixed, route.openings[0], route.openings[1]))
      route.openings.insert(route.openings.begin() + 1, *between);
  }
  route.openings.resize(std::min(route.openings.size(), kMostOpenings));
  route.isOneSpace = route.openings.empty() && (areJoined || route.wallCount == 0);
  return route;
}

}  // namespace earshot::rays
