// Grows a stack of touching props, and stops where it turns out to be a wall, a roof or a room.
#include "propagation/placement/prop_stack.h"

#include "propagation/placement/point_placement.h"

namespace earshot::rays {
namespace {

// Props that rest on each other may overlap by this. Chosen by hand. More merges thin layers; less takes the floor into
// the stack.
constexpr double kSunkMetres = 0.05;
// Air of this height makes a space. Chosen by hand. Less takes gaps in a stack for rooms.
constexpr double kMinHeadroomMetres = 0.5;
// Bounds the time, which grows with the square of the count. Chosen by hand. A larger stack is not left out.
constexpr size_t kMaxProps = 512;
// Air is enclosed if no more than this many of the level rays escape, which allows for a doorway. Both were chosen by
// hand. More escapes take a nook in a stack for a room.
constexpr int kRoomRays = 16, kMaxRoomEscapes = 3;

// The small solids that could be in a stack with one that has this centre.
std::vector<SolidBox> solidBoxesNear(const WorldView& view, const Vec3& centre) {
  const World& world = view.world;
  std::vector<SolidBox> solidBoxes;
  world.bvh.forLeavesNear(centre - world.origin, kAcrossPropMetres, [&](int leaf) {
    const Instance& instance = world.instances[world.bvh.leaf(leaf).front()];
    const std::vector<SolidBounds>& solids = instance.mesh->solids;
    const Vec3 local = instance.pose.applyInverse(centre);
    for (int32_t first = 0, end = 0; first < std::ssize(solids); first = end) {
      end = first + solids[first].partCount;
      if (distance(solids[first].centre, local) > kAcrossPropMetres) continue;
      const SolidBox solidBox({&instance, first, end});
      if (solidBox.isSmall() && view.sees(instance.piece->parts[first])) solidBoxes.push_back(solidBox);
    }
  });
  return solidBoxes;
}

class PropStack {
 public:
  PropStack(const WorldView& view, const PartRange& prop, const Vec3& point, const Vec3& listener)
      : view_(view), point_(point), listener_(listener) {
    for (int32_t first = prop.first, end = 0; first < prop.end; first = end) {
      end = first + prop.instance->mesh->solids[first].partCount;
      props_.emplace_back(PartRange{prop.instance, first, end});
    }
    ownCount_ = props_.size();
    sides_ = props_[0].sideways();
    others_ = solidBoxesNear(view, props_[0].box.centre);
    std::erase_if(others_, [&](const SolidBox& it) {
      return it.solid.instance == prop.instance && it.solid.first == prop.first;
    });
    const auto slabs = std::ranges::partition(others_, [](const SolidBox& it) { return !it.isSlab(); });
    slabs_.assign(slabs.begin(), slabs.end());
    others_.erase(slabs.begin(), slabs.end());
  }

  // It grows downwards a layer at a time, since the floor that it stands on may be of blocks too.
  std::vector<PartRange> gather() {
    size_t kept = ownCount_;
    for (bool isOwnLayer = true;; isOwnLayer = false) {
      const double base = -halfWidthAlong(-kUp);
      if (!spreadAbove(base + (isOwnLayer ? kSunkMetres : -kStackGapMetres))) break;
      if (props_.size() == kept && !isOwnLayer) break;
      if (props_.size() > kept && (isWall() || spansSpace() || enclosesRoom())) break;
      kept = props_.size();
    }
    props_.erase(props_.begin() + static_cast<ptrdiff_t>(kept), props_.end());
    std::vector<PartRange> props;
    for (const SolidBox& stacked : std::span(props_).subspan(ownCount_)) props.push_back(stacked.solid);
    for (const SolidBox& slab : slabs_) {
      if (!props.empty() && isPallet(slab)) props.push_back(slab.solid);
    }
    return props;
  }

 private:
  double halfWidthAlong(const Vec3& direction) const {
    double metres = -kInfinity;
    for (const SolidBox& it : props_)
      metres = std::max(metres, dot(it.box.centre, direction) + it.box.halfWidthAlong(direction));
    return metres;
  }

  // Takes in all that touch it and rise above a height. False once their centres are further apart than a prop is wide.
  bool spreadAbove(double height) {
    const Vec3 directions[] = {sides_[0], sides_[2], kUp};
    double low[] = {kInfinity, kInfinity, kInfinity}, high[] = {-kInfinity, -kInfinity, -kInfinity};
    for (size_t next = 0; next < props_.size(); ++next) {
      const SolidBox stacked = props_[next];
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], dot(stacked.box.centre, directions[axis]));
        high[axis] = std::max(high[axis], dot(stacked.box.centre, directions[axis]));
        if (high[axis] - low[axis] > kLargestPropMetres || props_.size() > kMaxProps) return false;
      }
      std::erase_if(others_, [&](const SolidBox& other) {
        if (!stacked.touches(other) || other.top() <= height) return false;
        if (isFilled(view_.world, other, listener_)) props_.push_back(other);
        return true;
      });
    }
    return true;
  }

  bool isInStack(const Hit& hit) const {
    return std::ranges::any_of(props_, [&](const SolidBox& it) { return it.solid.contains(hit); });
  }

  // Whether something else stands against its outermost props.
  bool isStopped(const Vec3& direction) const {
    const double reach = halfWidthAlong(direction);
    return std::ranges::any_of(props_, [&](const SolidBox& it) {
      const double half = it.box.halfWidthAlong(direction);
      if (dot(it.box.centre, direction) + half < reach - kStackGapMetres) return false;
      const std::vector<Hit> hits = hitsAlong(view_, {it.box.centre, direction, half + kStackGapMetres});
      return !std::ranges::all_of(hits, [&](const Hit& hit) { return isInStack(hit); });
    });
  }

  // Whether the stack runs from one wall to another, or from a wall along the ceiling.
  bool isWall() const {
    bool stops[4];
    for (int side = 0; side < 4; ++side) stops[side] = isStopped(sides_[side]);
    return (stops[0] && stops[1]) || (stops[2] && stops[3]) || (std::ranges::count(stops, true) && isStopped(kUp));
  }

  // Looks at the source's height, and over its prop. Without a roof, the second is only a hollow in the top of the
  // stack.
  bool enclosesRoom() const {
    return enclosesAirAt(point_.y, false) || enclosesAirAt(props_[0].top() + kMinHeadroomMetres, true);
  }

  // Whether some air within the stack's outline has walls all round.
  bool enclosesAirAt(double height, bool needsRoof) const {
    double outline[4];
    for (int side = 0; side < 4; ++side) outline[side] = halfWidthAlong(sides_[side]) + kStackGapMetres;
    const auto isEnclosed = [&](const Vec3& air) {
      int escapes = 0;
      for (int index = 0; index < kRoomRays && escapes <= kMaxRoomEscapes; ++index) {
        const double angle = (index * 7 % kRoomRays + 0.5) * 2 * kPi / kRoomRays;
        Ray ray{air, sides_[0] * std::cos(angle) + sides_[2] * std::sin(angle)};
        for (int side = 0; side < 4; ++side) {
          const double along = dot(ray.direction, sides_[side]);
          if (along > 0) ray.length = std::min(ray.length, (outline[side] - dot(air, sides_[side])) / along);
        }
        escapes += ray.length <= 0 || !view_.isBlocked(ray);
      }
      return escapes <= kMaxRoomEscapes;
    };
    for (const SolidBox& stacked : props_) {
      if (stacked.base() > height || stacked.top() < height) continue;
      for (const Vec3& direction : stacked.sideways()) {
        Vec3 air = stacked.box.centre +
                   direction * (stacked.box.halfWidthAlong(direction) + kStackGapMetres + kStandOffMetres);
        air.y = height;
        const bool hasRoom =
            std::ranges::none_of(props_, [&](const SolidBox& it) { return it.contains(air, kStackGapMetres / 2); });
        if (hasRoom && (!needsRoof || view_.isBlocked({air, kUp, kLargestPropMetres})) && isEnclosed(air)) return true;
      }
    }
    return false;
  }

  // A prop that is no higher than the source rests on something. A block of a roof has air under it, and a floor.
  bool spansSpace() const {
    return std::ranges::any_of(props_, [&](const SolidBox& it) {
      if (it.base() > point_.y) return false;
      return std::ranges::all_of(it.sideways(), [&](const Vec3& direction) {
        const Ray down{it.box.centre + direction * (it.box.halfWidthAlong(direction) / 2), -kUp, kAcrossPropMetres};
        const std::vector<Hit> hits = hitsAlong({view_.world}, down);
        const auto beneath = std::ranges::find_if(hits, [&](const Hit& hit) { return !it.solid.contains(hit); });
        return beneath != hits.end() && !(isKnownSolid(beneath->triangle->solidity) && leaves(*beneath, down)) &&
               beneath->metres > it.box.halfWidthAlong(kUp) + kMinHeadroomMetres;
      });
    });
  }

  // Whether a slab lies between two layers of the stack.
  bool isPallet(const SolidBox& slab) const {
    const auto staysWithin = [&](const Vec3& direction, double overhang) {
      return dot(slab.box.centre, direction) + slab.box.halfWidthAlong(direction) <
             halfWidthAlong(direction) + overhang;
    };
    return slab.liesFlat() && staysWithin(kUp, -kSunkMetres) && staysWithin(-kUp, -kSunkMetres) &&
           std::ranges::all_of(sides_, [&](const Vec3& direction) { return staysWithin(direction, kStackGapMetres); });
  }

  const WorldView& view_;
  Vec3 point_, listener_;
  std::array<Vec3, 4> sides_;
  // Those of the source's own prop come first.
  std::vector<SolidBox> props_;
  size_t ownCount_ = 0;
  std::vector<SolidBox> others_, slabs_;
};

}  // namespace

bool isFilled(const World& world, const SolidBox& solidBox, const Vec3& listener) {
  const SolidBounds& box = solidBox.box;
  const Vec3 direction = normalized(box.axes[0] * 0.1 + box.axes[1] + box.axes[2] * 0.2);
  const Ray ray{box.centre, direction, box.halfWidthAlong(direction) + kStandOffMetres};
  for (const Hit& hit : hitsAlong({world}, ray)) {
    if (!solidBox.solid.contains(hit)) continue;
    const Solidity solidity = hit.triangle->solidity;
    return leaves(hit, ray) &&
           (solidity == Solidity::convex || (solidity == Solidity::closed && !solidBox.contains(listener)));
  }
  return false;
}

std::vector<PartRange> stackRound(const WorldView& view, const PartRange& prop, const Vec3& point,
                                  const Vec3& listener) {
  return PropStack(view, prop, point, listener).gather();
}

}  // namespace earshot::rays
