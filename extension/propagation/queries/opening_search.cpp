#include "propagation/queries/opening_search.h"

#include "geometry/sampling.h"

namespace earshot::rays {
namespace {

// The wall at a bend is looked for this far in from its edge, and its opening this far out: half a narrow door.
constexpr double kIntoWallMetres[] = {0.03, 0.25}, kIntoOpeningMetres = 0.4;
// Square metres. A smaller surface is furniture, a jamb or a step.
constexpr double kSmallestWallArea = 6;
// Rays beside a straight stretch, a door's width from it, and how many must meet one plane to make it a wall.
constexpr int kFrameRays = 8, kLeastFrameHits = 3;
constexpr double kFrameMetres = 0.9;

// Level rays that look for the walls round a point, besides its fan. More find far ones.
constexpr int kLevelRays = 32;
// These bound the time in a cluttered place.
constexpr size_t kMostWallsSeen = 12, kMostExits = 5;
// A wall is scanned from just off its face, this far to either side, in steps that are narrower than a door.
constexpr double kOffWallMetres = 0.15, kScanMetres = 10, kScanStepMetres = 0.65;

// Its wall is the largest surface beside the bend that has the two sides apart, and so not the jamb of a door.
std::optional<Gap> gapAtBend(const View& view, const Vec3& before, const Vec3& bend, const Vec3& after) {
  const Vec3 arriving = unit(bend - before), leaving = unit(after - bend), inwards = unit(leaving - arriving);
  std::optional<Gap> gap;
  double largest = kSmallestWallArea;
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

class ExitSearch {
 public:
  ExitSearch(const View& view, const Endpoint& end) : view_(view), fixed_(fixedOf(view)), end_(end) {}

  std::vector<Opening> run() {
    lookAround();
    for (const Side& side : sides_) scan(side.plane);
    for (const Ray& leg : legs_) {
      if (const auto gap = gapOn(leg)) tryGap(*gap, leg);
    }
    return std::move(exits_);
  }

 private:
  struct Side {
    Hit hit;
    Plane plane;
  };

  void lookAround() {
    Random random(1);
    for (int index = 0; index < Endpoint::kRays; ++index) {
      const Ray ray{end_.point, Endpoint::direction(index)};
      const Hit& hit = end_.hits[index];
      note(ray, hit);
      if (!hit) continue;
      // Scattered rays find the holes that the point sees edgeways.
      Ray scattered{justBefore(ray, hit.metres), random.scattered(hit.normalFacing(ray.direction))};
      scattered.length = fixed_.closest(scattered).metres;
      legs_.push_back(scattered);
    }
    for (int index = 0; index < kLevelRays; ++index) {
      const double angle = 2 * kPi * (index + kGoldenShare) / kLevelRays;
      const Ray ray{end_.point, {std::cos(angle), 0, std::sin(angle)}};
      note(ray, fixed_.closest(ray));
    }
  }

  void note(const Ray& ray, const Hit& hit) {
    legs_.push_back({ray.origin, ray.direction, hit.metres});
    const auto isSame = [&](const Side& side) {
      return side.hit.instance == hit.instance && side.hit.surface == hit.surface;
    };
    if (hit && sides_.size() < kMostWallsSeen && hit.instance->mesh->surfaces[hit.surface].area >= kSmallestWallArea &&
        std::ranges::none_of(sides_, isSame))
      sides_.push_back({hit, planeBehind(hit, ray)});
  }

  // Along an upright wall, at the point's height.
  void scan(const Plane& wall) {
    const Ray toWall{end_.point, wall.normal, -wall.heightOf(end_.point) - kOffWallMetres};
    if (std::abs(wall.normal.y) > 0.5 || (toWall.length > 0 && fixed_.isBlocked(toWall))) return;
    const Vec3 foot = toWall.at(toWall.length), along = perpendicular(wall.normal);
    for (const double sign : {-1, 1}) {
      const double reach = fixed_.closest({foot, along * sign, kScanMetres}).metres;
      bool wasClear = false;
      for (double metres = kScanStepMetres / 2; metres < reach; metres += kScanStepMetres) {
        const Ray probe{foot + along * (sign * metres), wall.normal, 3 * kOffWallMetres};
        const bool isClear = !fixed_.isBlocked(probe);
        if (isClear && !wasClear) tryGap({probe.at(kOffWallMetres), wall.normal}, probe);
        wasClear = isClear;
      }
    }
  }

  // Where a leg flies on through the plane of a side.
  std::optional<Gap> gapOn(const Ray& leg) const {
    std::optional<Gap> gap;
    double nearest = leg.length;
    for (const auto& [hit, plane] : sides_) {
      const double cosine = dot(plane.normal, leg.direction), depth = -plane.heightOf(leg.origin);
      if (!(depth > 0 && depth < nearest * cosine)) continue;
      const Vec3 point = leg.at(depth / cosine);
      const Surface& surface = hit.instance->mesh->surfaces[hit.surface];
      const Vec3 own = hit.instance->pose.undo(point);
      if (!surface.box.holds(own - surface.plane.normal * surface.plane.heightOf(own))) continue;
      nearest = depth / cosine;
      gap = {point, plane.normal};
    }
    return gap;
  }

  void tryGap(const Gap& gap, const Ray& leg) {
    const auto holdsIt = [&](const Opening& exit) { return exit.metresAlong(leg).has_value(); };
    if (exits_.size() < kMostExits && std::ranges::none_of(exits_, holdsIt)) addNew(view_, gap, exits_);
  }

  const View &view_, fixed_;
  const Endpoint& end_;
  std::vector<Side> sides_;
  std::vector<Ray> legs_;
  std::vector<Opening> exits_;
};

}  // namespace

std::vector<Opening> openingsOnWay(const View& view, std::span<const Vec3> way) {
  const View fixed = fixedOf(view);
  std::vector<Opening> openings;
  for (size_t first = 1, last = 1; first < way.size(); first = ++last) {
    const Vec3 &before = way[first - 1], &point = way[first];
    if (const auto passed = gapOnStretch(fixed, Ray::between(before, point))) addNew(view, *passed, openings);
    // The two edges of a frame are one opening.
    while (last + 2 < way.size() && distance(point, way[last + 1]) < kSameOpeningMetres) ++last;
    if (first + 1 == way.size()) break;
    if (const auto gap = gapAtBend(fixed, before, point, way[last + 1])) addNew(view, *gap, openings);
  }
  return openings;
}

std::vector<Opening> exitsAround(const View& view, const Endpoint& end) { return ExitSearch(view, end).run(); }

}  // namespace earshot::rays
