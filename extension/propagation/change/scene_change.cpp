// Compares two views with a few rays, and finds doors by the ways round them that are blocked.
#include "propagation/change/scene_change.h"

#include "propagation/reverb/batch_scan.h"

namespace earshot::rays {
namespace {

// From each point, at two casts each. Chosen by hand. Fewer miss a step past a door.
constexpr int kViewRays = 24;
// What is farther counts as seen at this distance, and a surface from this far in front. Both were chosen by hand.
constexpr double kViewMetres = 100, kBeforeSurfaceMetres = 0.05;
// A body fills an opening if it leaves no wider gap. Chosen by hand. More takes a person in a doorway for a door; less
// misses a door that fits badly.
constexpr double kWidestGapMetres = 0.1;
// With gaps of up to this on every side, it still narrows an opening. Chosen by hand. More takes a person in a corridor
// for a door.
constexpr double kLooseGapMetres = 0.3;
// The ways round a body start this far in front of it and end as far behind. Chosen by hand, to clear a door's frame.
constexpr double kStandOffMetres = 0.3;
// A body is tried as a door along each axis that is at most this many times its shortest. Chosen by hand.
constexpr double kThickestPerThinnest = 1.5;
// Smaller bodies and smaller moves are ignored, and so are all but the nearest few. All three were chosen by hand, to
// keep a heap of props from costing rays.
constexpr double kSmallestDoorRadiusMetres = 0.25, kSmallestMoveMetres = 1e-3;
constexpr size_t kMostBodies = 16;
// Rays that pass within this distance of a body may depend on it. Chosen by hand. Less misses a far door.
constexpr double kNearRaysMetres = 1;
// An opening that none of so many rays near it can see into is no way for sound: the body is passing through a hollow
// pillar, or is behind a wall. Chosen by hand. Fewer overlook a door round a corner; more cost two casts each.
constexpr size_t kWitnessRays = 24;
constexpr int kSides = 4;

// The box round a posed piece.
struct Bounds {
  explicit Bounds(const Instance& posed) : instance(&posed), axes{posed.pose.x, posed.pose.y, posed.pose.z} {
    const Vec3 low = Vec3::read(posed.mesh->bvh.bounds.low), high = Vec3::read(posed.mesh->bvh.bounds.high);
    centre = posed.pose.apply(lerp(low, high, 0.5));
    halfSizes = (high - low) * 0.5;
  }

  const Instance* instance;
  Vec3 axes[3], centre, halfSizes;
};

struct Move {
  Bounds bounds;
  double metres;
};

// No less than any corner has moved.
double metresBetween(const Bounds& a, const Bounds& b) {
  double metres = distance(a.centre, b.centre);
  for (int axis = 0; axis < 3; ++axis)
    metres += distance(a.axes[axis] * a.halfSizes[axis], b.axes[axis] * b.halfSizes[axis]);
  return metres;
}

// Where the moving bodies of one world stand, of those that the other has elsewhere or not at all.
void addMoves(const World& world, const World& other, std::vector<Move>& moves) {
  for (const Instance& instance : world.instances) {
    if (!instance.moving || instance.mesh->voxels) continue;
    const Bounds bounds(instance);
    const Instance* same = other.find(instance.piece->id);
    const double metres = same && same->piece == instance.piece ? metresBetween(bounds, Bounds(*same)) : kFarMetres;
    if (metres > kSmallestMoveMetres && length(bounds.halfSizes) > kSmallestDoorRadiusMetres)
      moves.push_back({bounds, metres});
  }
}

// How well a body fits an opening. It narrows one where a single side is open, or every gap is loose.
enum class Fit { none, narrows, fills };

struct Opening {
  // Before and behind the body.
  Vec3 front, back;
  Fit fit = Fit::none;
};

// The ways round a body, from before it to behind it along one of its axes.
struct WaysPast {
  WaysPast(const WorldView& without, const Bounds& bounds, int along) : view(without), body(bounds), axis(along) {
    const Vec3 offset = body.axes[axis] * (body.halfSizes[axis] + kStandOffMetres);
    front = body.centre + offset;
    back = body.centre - offset;
  }

  // With no air before and behind it, a body stands in no opening.
  bool isInAir() const { return !view.isBlocked(Ray::between(front, back)); }
  bool isBlocked(int side, double gapMetres) const {
    const int across = (axis + 1 + side / 2) % 3;
    const Vec3 rim = body.centre + body.axes[across] * ((side % 2 ? 1 : -1) * (body.halfSizes[across] + gapMetres));
    return view.isBlocked(Ray::between(front, rim)) || view.isBlocked(Ray::between(back, rim));
  }

  const WorldView& view;
  const Bounds& body;
  int axis;
  Vec3 front, back;
};

bool isThinAlong(const Bounds& body, int axis) {
  return body.halfSizes[axis] <=
         kThickestPerThinnest * std::min({body.halfSizes.x, body.halfSizes.y, body.halfSizes.z});
}

WorldView viewWithout(const World& world, const Bounds& body) {
  return {world, body.instance->piece->parts.front().body};
}

Opening openingAlong(const WorldView& view, const Bounds& body, int axis) {
  const WaysPast ways(view, body, axis);
  if (!ways.isInAir()) return {};
  const Vec3 &front = ways.front, &back = ways.back;
  int tightCount = 0;
  bool hasOpenSide = false;
  for (int side = 0; side < kSides; ++side) {
    const bool isTight = ways.isBlocked(side, kWidestGapMetres);
    tightCount += isTight;
    hasOpenSide = hasOpenSide || !(isTight || ways.isBlocked(side, kLooseGapMetres));
  }
  if (tightCount == kSides) return {front, back, Fit::fills};
  return {front, back, tightCount == kSides - 1 || !hasOpenSide ? Fit::narrows : Fit::none};
}

bool isReached(const WorldView& view, const Bounds& body, const Opening& opening, RayBatches batches) {
  const auto radius = static_cast<float>(length(body.halfSizes) + kNearRaysMetres);
  size_t count = 0;
  for (const auto& batch : batches) {
    std::vector<Passage> found;
    const Vec3 centre = body.centre - batch->origin;
    EARSHOT_FOR_THIS_CPU(scanFunctions).segmentsInSphere(batch->segments, {centre, 0, 0, radius, radius}, found);
    std::erase_if(found, [&](const Passage& one) { return static_cast<size_t>(one.segment) >= batch->airborneCount; });
    for (size_t at = 0; at < found.size(); at += 1 + found.size() / kWitnessRays) {
      const int32_t index = found[at].segment;
      const Ray ray{batch->segments.point(index), batch->segments.heading(index), batch->segments.extent[index]};
      const double margin = std::min(kBeforeSurfaceMetres, ray.length / 2);
      const double nearest = std::clamp(dot(centre - ray.origin, ray.direction), margin, ray.length - margin);
      const Vec3 point = batch->origin + ray.at(nearest);
      if (!view.isBlocked(Ray::between(point, opening.front)) || !view.isBlocked(Ray::between(point, opening.back)))
        return true;
      if (++count == kWitnessRays) return false;
    }
  }
  return count > 0;
}

// Its best in any opening that the rays reach.
Fit fitOf(const World& world, const Bounds& body, RayBatches batches) {
  const WorldView view = viewWithout(world, body);
  Fit best = Fit::none;
  for (int axis = 0; axis < 3; ++axis) {
    if (!isThinAlong(body, axis)) continue;
    const Opening opening = openingAlong(view, body, axis);
    if (opening.fit > best && isReached(view, body, opening, batches)) best = opening.fit;
  }
  return best;
}

std::vector<Move> nearestMoves(const World& world, const World& other, const Vec3& listener) {
  std::vector<Move> moves;
  addMoves(world, other, moves);
  const auto end = moves.begin() + std::min(moves.size(), kMostBodies);
  std::ranges::partial_sort(moves, end, {}, [&](const Move& move) { return distance(move.bounds.centre, listener); });
  moves.erase(end, moves.end());
  return moves;
}

bool spansOpening(const World& world, const Bounds& body) {
  const WorldView view = viewWithout(world, body);
  for (int axis = 0; axis < 3; ++axis) {
    if (!isThinAlong(body, axis)) continue;
    const WaysPast ways(view, body, axis);
    for (int side = 0; side < kSides; side += 2) {
      if (ways.isBlocked(side + 1, kWidestGapMetres) && ways.isBlocked(side, kWidestGapMetres) && ways.isInAir())
        return true;
    }
  }
  return false;
}

double doorMotionIn(const World& world, const World& other, RayBatches batches) {
  double metres = 0;
  for (const Move& move : nearestMoves(world, other, batches[0]->origin)) {
    const Fit fit = fitOf(world, move.bounds, batches);
    if (fit == Fit::fills) return kInfinity;
    if (fit == Fit::narrows) metres = std::max(metres, move.metres);
  }
  return metres;
}

}  // namespace

double hiddenShareBetween(const World& world, const Vec3& first, const Vec3& second, uint64_t seed) {
  const WorldView view{world};
  const Transform rotation = Random(seed).rotation();
  const auto hiddenShare = [&](const Vec3& from, const Vec3& other) {
    int hidden = 0;
    for (int index = 0; index < kViewRays; ++index) {
      const Ray ray{from, rotation.applyBasis(fanDirection(index, kViewRays)), kViewMetres};
      const double metres = view.closest(ray).metres;
      hidden += view.isBlocked(Ray::between(other, ray.at(metres - std::min(kBeforeSurfaceMetres, metres / 2))));
    }
    return static_cast<double>(hidden) / kViewRays;
  };
  return (hiddenShare(first, second) + hiddenShare(second, first)) / 2;
}

bool hasDoorMoved(const World& before, const World& after, const Vec3& listener) {
  const auto hasMovedIn = [&](const World& world, const World& other) {
    return std::ranges::any_of(nearestMoves(world, other, listener),
                               [&](const Move& move) { return spansOpening(world, move.bounds); });
  };
  return hasMovedIn(before, after) || hasMovedIn(after, before);
}

double doorMotionBetween(const World& before, const World& after, RayBatches batches) {
  if (batches.empty()) return 0;
  return std::max(doorMotionIn(before, after, batches), doorMotionIn(after, before, batches));
}

}  // namespace earshot::rays
