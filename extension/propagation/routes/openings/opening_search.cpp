// Finds gaps in walls with short rays, and fits openings to them.
#include "propagation/routes/openings/opening_search.h"

#include "geometry/sampling.h"

namespace earshot::rays {
namespace {

// A wall may lean by 30°. Chosen by hand. More searches along ramps and roofs too.
constexpr double kMaxWallLeanSine = 0.5;
// The wall at a diffraction point is looked for this far in from its edge, and its opening this far out: half a narrow
// door. All were chosen by hand. Further in may pass a narrow wall; further out may land in the opposite jamb.
constexpr double kIntoWallMetres[] = {0.03, 0.25}, kIntoOpeningMetres = 0.4;
// Rays beside a straight segment, a door's width from it, and how many must hit one plane to make it a wall. All were
// chosen by hand. Fewer hits take clutter for a frame; a larger distance finds wider openings, but leaves a narrow
// corridor.
constexpr int kFrameRays = 8, kMinFrameHits = 3;
constexpr double kFrameMetres = 0.9;

// A passage is cut once the path has turned by this much since the last opening, and gone this far. Both were chosen by
// hand. Less makes more spaces, each with its noise; more leaves the rays of a space no line to their goal.
constexpr double kSectionTurnRadians = 0.8, kShortestSectionMetres = 6;

// Horizontal rays that look for the walls round a point, besides its fan. Chosen by hand. More find far walls, at a
// cast each.
constexpr int kHorizontalRays = 32;
// These bound the time in a cluttered place. Both were chosen by hand. Fewer may leave out the exit that matters.
constexpr size_t kMaxWallsSeen = 12, kMaxExits = 5;
// A wall is scanned from just off its face, this far to either side, in steps that are narrower than a door. All were
// chosen by hand. A longer or finer scan finds further or narrower openings, at a cast a step; nearer to the face, trim
// stops it.
constexpr double kOffWallMetres = 0.15, kScanMetres = 10, kScanStepMetres = 0.65;

// The gap beside a diffraction point. Its wall is the largest surface there that separates the points before and after,
// and so not the jamb of a door.
std::optional<Gap> gapAtDiffraction(const WorldView& view, const Vec3& before, const Vec3& diffractionPoint,
                                    const Vec3& after) {
  const Vec3 arriving = normalized(diffractionPoint - before), leaving = normalized(after - diffractionPoint),
             inwards = normalized(leaving - arriving);
  std::optional<Gap> gap;
  double largest = kSmallestWallArea;
  for (const Vec3& neighbour : {before, after}) {
    // That may lie on an edge itself.
    const Vec3 from =
        lerp(neighbour, diffractionPoint, std::min(kIntoOpeningMetres / distance(neighbour, diffractionPoint), 0.25));
    for (const double depth : kIntoWallMetres) {
      const Vec3 aim =
          diffractionPoint + normalized(perpendicularPart(inwards, normalized(diffractionPoint - from))) * depth;
      const Ray ray{from, normalized(aim - from), distance(from, aim) + 2 * kSameOpeningMetres};
      const Hit hit = view.closest(ray);
      if (!hit || hit.instance->mesh->surfaces[hit.surface].area <= largest) continue;
      Plane plane = planeBehind(hit, ray);
      if (plane.signedDistanceTo(after) < plane.signedDistanceTo(before)) plane = plane.flipped();
      if (std::abs(plane.signedDistanceTo(diffractionPoint)) > kIntoOpeningMetres ||
          plane.signedDistanceTo(before) > 0 || plane.signedDistanceTo(after) < 0)
        continue;
      largest = hit.instance->mesh->surfaces[hit.surface].area;
      const Vec3 outwards = normalized(perpendicularPart(diffractionPoint - ray.at(hit.metres), plane.normal));
      gap = {diffractionPoint - plane.normal * plane.signedDistanceTo(diffractionPoint) + outwards * kIntoOpeningMetres,
             plane.normal};
    }
  }
  return gap;
}

// Where a straight segment goes through a wall without touching it, rays beside the segment hit that wall.
std::optional<Gap> gapOnSegment(const WorldView& view, const Ray& segment) {
  const Vec3 side = perpendicular(segment.direction), up = cross(side, segment.direction);
  std::vector<Gap> found;
  for (int index = 0; index < kFrameRays; ++index) {
    const double angle = 2 * kPi * index / kFrameRays;
    const Vec3 offset = (side * std::cos(angle) + up * std::sin(angle)) * kFrameMetres;
    const Ray ray{segment.origin + offset, segment.direction, segment.length};
    const Hit hit = view.closest(ray);
    if (!hit) continue;
    const Plane plane = planeBehind(hit, ray);
    const double metres = -plane.signedDistanceTo(segment.origin) / dot(plane.normal, segment.direction);
    if (metres > 0 && metres < segment.length) found.push_back({segment.at(metres), plane.normal});
  }
  for (const Gap& gap : found) {
    const auto isSame = [&](const Gap& other) { return distance(other.centre, gap.centre) < kIntoOpeningMetres; };
    if (std::ranges::count_if(found, isSame) >= kMinFrameHits) return gap;
  }
  return std::nullopt;
}

void addNew(const WorldView& view, const Gap& gap, std::vector<Opening>& openings) {
  const std::optional<Opening> opening = openingAt(view, gap);
  const auto isSame = [&](const Opening& other) {
    return distance(other.centre, opening->centre) < kSameOpeningMetres;
  };
  if (opening && std::ranges::none_of(openings, isSame)) openings.push_back(*opening);
}

class ExitSearch {
 public:
  ExitSearch(const WorldView& view, const Endpoint& end) : view_(view), staticView_(staticViewOf(view)), end_(end) {}

  std::vector<Opening> run() {
    lookAround();
    for (const SeenWall& wall : walls_) scan(wall.plane);
    for (const Ray& segment : segments_) {
      if (const auto gap = gapOn(segment)) tryGap(*gap, segment);
    }
    return std::move(exits_);
  }

 private:
  struct SeenWall {
    Hit hit;
    Plane plane;
  };

  void lookAround() {
    Random random(1);
    for (int index = 0; index < Endpoint::kRays; ++index) {
      const Ray ray{end_.point, Endpoint::direction(index)};
      const Hit& hit = end_.hits[index];
      record(ray, hit);
      if (!hit) continue;
      // Scattered rays find the holes that the point sees edgeways.
      Ray scattered{justBefore(ray, hit.metres), random.lambertDirection(hit.normalFacing(ray.direction))};
      scattered.length = staticView_.closest(scattered).metres;
      segments_.push_back(scattered);
    }
    for (int index = 0; index < kHorizontalRays; ++index) {
      const double angle = 2 * kPi * (index + kGoldenFraction) / kHorizontalRays;
      const Ray ray{end_.point, {std::cos(angle), 0, std::sin(angle)}};
      record(ray, staticView_.closest(ray));
    }
  }

  void record(const Ray& ray, const Hit& hit) {
    segments_.push_back({ray.origin, ray.direction, hit.metres});
    const auto isSame = [&](const SeenWall& wall) {
      return wall.hit.instance == hit.instance && wall.hit.surface == hit.surface;
    };
    if (hit && walls_.size() < kMaxWallsSeen && hit.instance->mesh->surfaces[hit.surface].area >= kSmallestWallArea &&
        std::ranges::none_of(walls_, isSame))
      walls_.push_back({hit, planeBehind(hit, ray)});
  }

  // Along an upright wall, at the point's height.
  void scan(const Plane& wall) {
    const Ray toWall{end_.point, wall.normal, -wall.signedDistanceTo(end_.point) - kOffWallMetres};
    if (std::abs(wall.normal.y) > kMaxWallLeanSine || (toWall.length > 0 && staticView_.isBlocked(toWall))) return;
    const Vec3 foot = toWall.at(toWall.length), along = perpendicular(wall.normal);
    for (const double sign : {-1, 1}) {
      const double reach = staticView_.closest({foot, along * sign, kScanMetres}).metres;
      bool wasClear = false;
      for (double metres = kScanStepMetres / 2; metres < reach; metres += kScanStepMetres) {
        const Ray testRay{foot + along * (sign * metres), wall.normal, 3 * kOffWallMetres};
        const bool isClear = !staticView_.isBlocked(testRay);
        if (isClear && !wasClear) tryGap({testRay.at(kOffWallMetres), wall.normal}, testRay);
        wasClear = isClear;
      }
    }
  }

  // Where a segment flies on through the plane of a wall.
  std::optional<Gap> gapOn(const Ray& segment) const {
    std::optional<Gap> gap;
    double nearest = segment.length;
    for (const auto& [hit, plane] : walls_) {
      const double cosine = dot(plane.normal, segment.direction), depth = -plane.signedDistanceTo(segment.origin);
      if (!(depth > 0 && depth < nearest * cosine)) continue;
      const Vec3 point = segment.at(depth / cosine);
      const Surface& surface = hit.instance->mesh->surfaces[hit.surface];
      const Vec3 own = hit.instance->pose.applyInverse(point);
      if (!surface.box.contains(own - surface.plane.normal * surface.plane.signedDistanceTo(own))) continue;
      nearest = depth / cosine;
      gap = {point, plane.normal};
    }
    return gap;
  }

  void tryGap(const Gap& gap, const Ray& segment) {
    const auto isKnown = [&](const Opening& exit) { return exit.metresAlong(segment).has_value(); };
    if (exits_.size() < kMaxExits && std::ranges::none_of(exits_, isKnown)) addNew(view_, gap, exits_);
  }

  const WorldView &view_, staticView_;
  const Endpoint& end_;
  std::vector<SeenWall> walls_;
  std::vector<Ray> segments_;
  std::vector<Opening> exits_;
};

}  // namespace

std::vector<Opening> openingsOnPath(const WorldView& view, std::span<const Vec3> path, PathSections sections) {
  const WorldView staticView = staticViewOf(view);
  std::vector<Opening> openings;
  // Since the last opening.
  double turned = 0;
  for (size_t first = 1, last = 1; first < path.size(); first = ++last) {
    const Vec3 &before = path[first - 1], &point = path[first];
    const size_t count = openings.size();
    if (const auto passed = gapOnSegment(staticView, Ray::between(before, point))) addNew(view, *passed, openings);
    // The two edges of a frame are one opening.
    while (last + 2 < path.size() && distance(point, path[last + 1]) < kSameOpeningMetres) ++last;
    if (first + 1 == path.size()) break;
    if (const auto gap = gapAtDiffraction(staticView, before, point, path[last + 1])) addNew(view, *gap, openings);
    if (sections != PathSections::alsoOfPassages) continue;

    const Vec3 arriving = normalized(point - before), leaving = normalized(path[last + 1] - path[last]);
    turned += distance(arriving, leaving);
    const double metres = distance(openings.empty() ? path[0] : openings.back().centre, point);
    if (openings.size() == count && turned > kSectionTurnRadians && metres > kShortestSectionMetres) {
      const Vec3 next = normalized(path[first + 1] - point);
      const Gap gap{point + normalized(arriving - next) * kIntoOpeningMetres, normalized(arriving + next)};
      if (const auto section = crossSectionAt(view, gap)) openings.push_back(*section);
    }
    if (openings.size() > count) turned = 0;
  }
  return openings;
}

std::vector<Opening> exitsAround(const WorldView& view, const Endpoint& end) { return ExitSearch(view, end).run(); }

}  // namespace earshot::rays
