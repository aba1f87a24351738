// Tests with rays which solids contain a point, and whether each is a prop, a hollow body or a piece of a wall.
#include "propagation/placement/enclosing_solids.h"

#include "geometry/sampling.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

// Of six rays, those that first leave a solid must outnumber those that first enter it by this many. One is too few: a
// ray through the very edge of a solid may meet its way out and not its way in.
constexpr int kMinVotes = 2;
// Bounds the time of a ray through dense geometry. Chosen by hand. Hits past it are lost.
constexpr size_t kMaxHits = 2048;
// A body is hollow if this many rays of the fan leave it and hit it again. Both were chosen by hand. A lower count
// takes concave props for rooms.
constexpr int kHollowRays = 32, kMinHollowRays = 4;
// They must cross this much air. Chosen by hand. Less takes the gaps between a prop's shapes for a room.
constexpr double kMinHollowMetres = 0.5;
// A point this near a face is on it. Chosen by hand. It only has to exceed rounding and the seal.
constexpr double kOnFaceMetres = 1e-3;
// A way round a prop keeps this far off it. Chosen by hand. More overlooks narrow gaps beside a prop.
constexpr double kGapMetres = 0.03;

bool containsListener(const WorldView& view, const PartRange& solid, const Vec3& point, const Vec3& listener) {
  const Ray line = Ray::between(point, listener);
  bool isInside = true;
  for (const Hit& hit : hitsAlong(view, line)) {
    if (solid.contains(hit) && hit.triangle->solidity == Solidity::closed) isInside = !leaves(hit, line);
  }
  return isInside;
}

// The bounds of some solids along the axes of one of them, in their mesh.
class GroupBounds {
 public:
  explicit GroupBounds(const SolidBounds& bounds) {
    for (int axis = 0; axis < 3; ++axis) axes[axis] = bounds.axes[axis];
    grow(bounds);
  }

  void grow(const SolidBounds& bounds) {
    for (int axis = 0; axis < 3; ++axis) {
      const double middle = dot(bounds.centre, axes[axis]), half = bounds.halfWidthAlong(axes[axis]);
      low_[axis] = std::min(low_[axis], middle - half);
      high_[axis] = std::max(high_[axis], middle + half);
    }
  }
  bool isSmall() const {
    return std::max({high_[0] - low_[0], high_[1] - low_[1], high_[2] - low_[2]}) <= kLargestPropMetres;
  }

  Vec3 axes[3];

 private:
  double low_[3] = {kInfinity, kInfinity, kInfinity}, high_[3] = {-kInfinity, -kInfinity, -kInfinity};
};

// The parts beside a solid that have its body, for as long as `accepts` agrees. Nothing once it does not.
template <typename Accepts>
std::optional<PartRange> bodyOf(PartRange range, const Accepts& accepts) {
  const std::vector<Part>& parts = range.instance->piece->parts;
  const int32_t body = parts[range.first].body;
  for (; range.first > 0 && parts[range.first - 1].body == body; --range.first) {
    if (!accepts(range.first - 1)) return std::nullopt;
  }
  for (; range.end < std::ssize(parts) && parts[range.end].body == body; ++range.end) {
    if (!accepts(range.end)) return std::nullopt;
  }
  return range;
}

// Whether enough rays leave the parts, cross some air and hit them again.
bool isHollow(const World& world, const PartRange& parts, const Vec3& point, double metres) {
  int count = 0;
  for (int index = 0; index < kHollowRays && count < kMinHollowRays; ++index) {
    const Ray ray{point, fanDirection(index, kHollowRays), metres};
    double leftAt = kInfinity;
    for (const Hit& hit : hitsAlong({world}, ray)) {
      if (!parts.contains(hit)) continue;
      const bool isExit = hit.triangle->solidity != Solidity::sheet && leaves(hit, ray);
      if (!isExit && hit.metres - leftAt > kMinHollowMetres) {
        ++count;
        break;
      }
      leftAt = isExit ? hit.metres : kInfinity;
    }
  }
  return count >= kMinHollowRays;
}

// Tells a crate from a piece of a wall or a floor, by looking at a side that the source is just behind.
class PartitionTest {
 public:
  PartitionTest(const WorldView& around, const PartRange& solid, const Vec3& point, const Vec3& listener)
      : around_(around),
        pose_(solid.instance->pose),
        bounds_(solid.instance->mesh->solids[solid.first]),
        point_(point),
        listener_(listener) {}

  // `depth` is how far the source is behind it. The side faces along `axis`, one way or the other.
  bool separatesTwoSpaces(int axis, const Vec3& outwards, double depth) const {
    const Vec3 front = point_ + outwards * (depth + kGapMetres);
    if (!isInAir(front)) return false;
    const Vec3 back = point_ - outwards * (metresToBounds(-outwards) + kGapMetres);
    const bool isBackOpen = isInAir(back);
    bool hasWayRound = false;
    for (const int turn : {1, 2}) {
      for (const double sign : {-1, 1}) {
        const Vec3 sideways = pose_.applyBasis(bounds_.axes[(axis + turn) % 3]) * sign;
        const Vec3 past = sideways * (metresToBounds(sideways) + kGapMetres);
        if (!isClear(front, front + past)) continue;
        const Hit beside = around_.closest(Ray::between(front + past, (isBackOpen ? back : point_) + past));
        const bool isFloor = beside && beside.metres < 2 * kGapMetres && outwards.y > 0.5;
        if (isFloor) return true;
        hasWayRound |= !beside && (!isBackOpen || isClear(back + past, back));
      }
    }
    return !hasWayRound;
  }

 private:
  double metresToBounds(const Vec3& direction) const {
    const Vec3 local = pose_.applyInverseBasis(direction);
    return dot(bounds_.centre - pose_.applyInverse(point_), local) + bounds_.halfWidthAlong(local);
  }
  bool isClear(const Vec3& from, const Vec3& to) const { return !around_.isBlocked(Ray::between(from, to)); }
  bool isInAir(const Vec3& at) const {
    return isClear(lerp(at, point_, 2 * kGapMetres / std::max(distance(at, point_), 2 * kGapMetres)), at) &&
           solidsContaining(around_, at, listener_).empty();
  }

  const WorldView& around_;
  const Transform& pose_;
  const SolidBounds& bounds_;
  Vec3 point_, listener_;
};

bool isSmall(const EnclosingSolid& enclosing) {
  return enclosing.solidity != Solidity::voxel &&
         GroupBounds(enclosing.solid.instance->mesh->solids[enclosing.solid.first]).isSmall();
}

bool isJustInsidePartition(const WorldView& view, const PartRange& solid, std::span<const EnclosingSolid> others,
                           const Vec3& point, const Vec3& listener) {
  std::vector<double> ignored(view.ignoredParts.begin(), view.ignoredParts.end());
  for (const EnclosingSolid& other : others) {
    if (isSmall(other)) other.solid.appendTo(ignored);
  }
  const WorldView around{view.world, view.ignoredBody, false, ignored};
  const PartitionTest test(around, solid, point, listener);
  for (int axis = 0; axis < 3; ++axis) {
    for (const double sign : {-1, 1}) {
      const Vec3 outwards =
          solid.instance->pose.applyBasis(solid.instance->mesh->solids[solid.first].axes[axis]) * sign;
      const std::vector<Hit> hits = hitsAlong(view, {point, outwards, kSurfaceDepthMetres});
      const auto exit = std::ranges::find_if(hits, [&](const Hit& hit) { return solid.contains(hit); });
      if (exit == hits.end()) continue;
      // A face that rests against something, as a crate's bottom does, opens on no space.
      const Ray throughFace{point + outwards * (exit->metres - kOnFaceMetres), outwards, kGapMetres};
      if (around.isBlocked(throughFace)) continue;
      const bool isOnFace = exit->metres < kOnFaceMetres && others.size() == 1;
      if (isOnFace || test.separatesTwoSpaces(axis, outwards, exit->metres)) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Hit> hitsAlong(const WorldView& view, const Ray& ray) {
  std::vector<Hit> hits(16);
  size_t count = view.allHits(ray, hits);
  while (count > hits.size() && hits.size() < kMaxHits) {
    hits.resize(4 * hits.size());
    count = view.allHits(ray, hits);
  }
  hits.resize(std::min(count, hits.size()));
  std::ranges::sort(hits, {}, &Hit::metres);
  return hits;
}

bool leaves(const Hit& hit, const Ray& ray) { return dot(hit.outwards(), ray.direction) > 0; }

PartRange solidOf(const Hit& hit) {
  const int32_t first = hit.triangle->solid();
  return {hit.instance, first, first + hit.instance->mesh->solids[first].partCount};
}

void PartRange::appendTo(std::vector<double>& serials) const {
  const double serial = instance->piece->parts[first].serial;
  serials.insert(serials.end(), {serial, serial + end - first});
}

std::vector<EnclosingSolid> solidsContaining(const WorldView& view, const Vec3& point, const Vec3& listener) {
  struct Vote {
    EnclosingSolid enclosing;
    int count = 0, lastRay = -1;
  };
  std::vector<Vote> votes;
  for (int index = 0; index < 6; ++index) {
    const Ray ray{point, kSkewAxes[index / 2] * (index % 2 ? -1 : 1), kAcrossPropMetres};
    for (const Hit& hit : hitsAlong(view, ray)) {
      const Solidity solidity = hit.triangle->solidity;
      if (solidity == Solidity::sheet || solidity == Solidity::voxel) continue;
      auto vote = std::ranges::find_if(votes, [&](const Vote& it) { return it.enclosing.solid.contains(hit); });
      if (vote == votes.end()) vote = votes.insert(vote, {{solidOf(hit), solidity}});
      if (std::exchange(vote->lastRay, index) != index) vote->count += leaves(hit, ray) ? 1 : -1;
    }
  }
  std::vector<EnclosingSolid> enclosingSolids;
  for (const auto& [enclosing, count, lastRay] : votes) {
    if (count >= kMinVotes &&
        (enclosing.solidity != Solidity::closed || !containsListener(view, enclosing.solid, point, listener)))
      enclosingSolids.push_back(enclosing);
  }
  for (const Instance* instance : view.world.voxelInstances) {
    const VoxelSnapshot& voxels = *instance->mesh->voxels;
    if (voxels.cells().isSolid(voxels.cellAt(instance->pose.applyInverse(point))))
      enclosingSolids.push_back({{instance}, Solidity::voxel});
  }
  return enclosingSolids;
}

std::optional<PartRange> propOf(const WorldView& view, const EnclosingSolid& enclosing,
                                std::span<const EnclosingSolid> others, const Vec3& point, const Vec3& listener) {
  const PartRange& solid = enclosing.solid;
  if (!isSmall(enclosing) ||
      (enclosing.solidity == Solidity::closed && isHollow(view.world, solid, point, kAcrossPropMetres)) ||
      isJustInsidePartition(view, solid, others, point, listener))
    return std::nullopt;
  const std::vector<SolidBounds>& solids = solid.instance->mesh->solids;
  GroupBounds extent(solids[solid.first]);
  const auto body = bodyOf(solid, [&](int32_t part) {
    extent.grow(solids[part]);
    return extent.isSmall();
  });
  const bool hasMore = body && body->end - body->first > solid.end - solid.first;
  return hasMore && !isHollow(view.world, *body, point, kAcrossPropMetres) ? *body : solid;
}

bool isBodyHollow(const World& world, const PartRange& solid, const Vec3& point) {
  return isHollow(world, *bodyOf(solid, [](int32_t) { return true; }), point, kFarMetres);
}

}  // namespace earshot::rays
