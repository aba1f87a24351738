// Joins segments into obstacles, and tells an edge from a wall along the path.
#include "propagation/diffraction/profiles/profile_obstacles.h"

#include <optional>

#include "geometry/disjoint_sets.h"

namespace earshot::rays {
namespace {

// Prominence comes from the angles at which the two ends see a thing's horizons, against the angles to its nearest
// point. That ratio is 1 for an edge, and exactly 0.5 for a plane at any tilt. Between these two it is blended. Chosen
// by hand: lower values take rough ground for an edge.
constexpr double kFlatRatio = 0.6, kEdgeRatio = 0.9;
// Things with no more than this between them are one obstacle, like the blocks of a wall. Chosen by hand.
constexpr double kSeamMetres = 0.02;

// What one segment adds to an obstacle.
struct Outline {
  ProfileObstacle obstacle;
  // The tangents of the least angles from the line at which each end sees it, and the points that it sees there.
  double listenerSlope = kInfinity, sourceSlope = kInfinity;
  Vec2 listenerHorizon, sourceHorizon;
  // The least product of both tangents at any one point.
  double slopeProduct = kInfinity;

  void join(const Outline& other) {
    if (other.obstacle.firstPathDifference < obstacle.firstPathDifference) {
      obstacle.firstPathDifference = other.obstacle.firstPathDifference;
      obstacle.nearest = other.obstacle.nearest;
    }
    obstacle.lastPathDifference = std::max(obstacle.lastPathDifference, other.obstacle.lastPathDifference);
    obstacle.farthestMetres = std::max(obstacle.farthestMetres, other.obstacle.farthestMetres);
    obstacle.gapMetres = std::min(obstacle.gapMetres, other.obstacle.gapMetres);
    slopeProduct = std::min(slopeProduct, other.slopeProduct);
    if (other.listenerSlope < listenerSlope)
      std::tie(listenerSlope, listenerHorizon) = std::pair(other.listenerSlope, other.listenerHorizon);
    if (other.sourceSlope < sourceSlope)
      std::tie(sourceSlope, sourceHorizon) = std::pair(other.sourceSlope, other.sourceHorizon);
  }

  ProfileObstacle finished() const {
    ProfileObstacle whole = obstacle;
    const double ratio = std::sqrt(listenerSlope * sourceSlope / std::max(slopeProduct, 1e-300));
    whole.prominence = slopeProduct > 0 ? std::clamp((ratio - kFlatRatio) / (kEdgeRatio - kFlatRatio), 0.0, 1.0) : 1;
    whole.horizons = {sourceHorizon, listenerHorizon};
    return whole;
  }
};

// Empty for a segment that lies behind either end.
std::optional<Outline> outlineOf(const Segment& whole, double metres, double topMetres) {
  const Vec2 along = whole.to - whole.from;
  LineRange range{0, 1};
  range.keep(whole.from.x - kOnBorderMetres, along.x);
  range.keep(metres - kOnBorderMetres - whole.from.x, -along.x);
  if (range.isEmpty()) return std::nullopt;
  // The point of specular reflection is the nearest, where the segment holds it.
  const Vec2 toListener = Vec2{0, 0} - whole.from, toSource = Vec2{metres, 0} - whole.from;
  const double listenerHeight = std::abs(cross(along, toListener)), sourceHeight = std::abs(cross(along, toSource));
  const double specular = (dot(along, toListener) * sourceHeight + dot(along, toSource) * listenerHeight) /
                          std::max((listenerHeight + sourceHeight) * dot(along, along), 1e-300);
  Outline outline;
  outline.obstacle.firstPathDifference = kInfinity;
  const double middle = std::clamp(specular, range.first, range.last);
  for (const double share : {range.first, range.last, middle}) {
    const Vec2 point = whole.from + along * share;
    const double pathDifference = std::max(length(point) + distance(point, {metres, 0}) - metres, 0.0);
    const bool isAtBorder = point.y > topMetres - kOnBorderMetres;
    const double height = std::max(point.y, 0.0), listenerSlope = height / point.x,
                 sourceSlope = height / (metres - point.x);
    outline.join({{pathDifference, isAtBorder ? kInfinity : pathDifference, point, isAtBorder ? kInfinity : height},
                  listenerSlope,
                  sourceSlope,
                  point,
                  point,
                  listenerSlope * sourceSlope});
    if (share == range.last && (middle == range.first || middle == range.last)) break;
  }
  return outline;
}

bool adjoin(const Segment& a, const Segment& b) {
  if (std::max(a.from.y, a.to.y) + kSeamMetres < std::min(b.from.y, b.to.y) ||
      std::max(b.from.y, b.to.y) + kSeamMetres < std::min(a.from.y, a.to.y))
    return false;
  // Most that adjoin are neighbouring faces, which share an end.
  const auto areNear = [](const Vec2& one, const Vec2& other) {
    return dot(one - other, one - other) < kSeamMetres * kSeamMetres;
  };
  if (areNear(a.to, b.from) || areNear(a.from, b.from) || areNear(a.to, b.to)) return true;
  const auto isNear = [&](const Vec2& point, const Segment& other) { return areNear(other.nearestTo(point), point); };
  const auto straddles = [](const Segment& one, const Segment& other) {
    return cross(other.to - other.from, one.from - other.from) * cross(other.to - other.from, one.to - other.from) < 0;
  };
  return isNear(b.from, a) || isNear(b.to, a) || isNear(a.from, b) || isNear(a.to, b) ||
         (straddles(a, b) && straddles(b, a));
}

}  // namespace

std::vector<ProfileObstacle> obstaclesOf(std::span<const Segment> segments, const Vec2& size,
                                         std::span<const Vec2> contacts) {
  if (segments.empty()) return {};
  // From left to right, so that each is only held against those beside it.
  std::vector<Segment> sorted(segments.begin(), segments.end());
  for (Segment& segment : sorted) {
    if (segment.from.x > segment.to.x) std::swap(segment.from, segment.to);
  }
  std::ranges::sort(sorted, {}, [](const Segment& segment) { return segment.from.x; });
  const auto count = static_cast<int32_t>(sorted.size());
  DisjointSets groups(sorted.size());
  for (int32_t one = 0; one < count; ++one) {
    for (int32_t other = one + 1; other < count && sorted[other].from.x <= sorted[one].to.x + kSeamMetres; ++other) {
      if (adjoin(sorted[one], sorted[other])) groups.join(other, one);
    }
  }

  std::vector<Outline> outlines;
  std::vector<int32_t> outlineOfGroup(sorted.size(), -1);
  for (int32_t index = 0; index < count; ++index) {
    std::optional<Outline> outline = outlineOf(sorted[index], size.x, size.y);
    if (!outline) continue;
    double& gapMetres = outline->obstacle.gapMetres;
    for (const Vec2& contact : contacts)
      gapMetres = std::min(gapMetres, distance(contact, sorted[index].nearestTo(contact)));
    int32_t& joined = outlineOfGroup[groups.find(index)];
    if (joined >= 0) {
      outlines[joined].join(*outline);
    } else {
      joined = static_cast<int32_t>(outlines.size());
      outlines.push_back(*outline);
    }
  }
  std::vector<ProfileObstacle> obstacles;
  obstacles.reserve(outlines.size());
  for (const Outline& outline : outlines) obstacles.push_back(outline.finished());
  std::ranges::sort(obstacles, {}, &ProfileObstacle::firstPathDifference);
  return obstacles;
}

}  // namespace earshot::rays
