#include "propagation/placement/prop_stack.h"

#include "propagation/placement/point_placement.h"

namespace earshot::rays {
namespace {

// Props that rest on each other overlap by this.
constexpr double kSunkMetres = 0.05;
constexpr double kLeastHeadroomMetres = 0.5;
constexpr size_t kMostProps = 512;
constexpr int kRoomRays = 16, kMostRoomEscapes = 3;

// The small solids that could be in a stack with one that has this centre.
std::vector<Block> blocksNear(const View& view, const Vec3& centre) {
  const World& world = view.world;
  std::vector<Block> blocks;
  world.bvh.near(centre - world.origin, kAcrossPropMetres, [&](int leaf) {
    const Instance& instance = world.instances[world.bvh.leaf(leaf).front()];
    const std::vector<SolidBounds>& solids = instance.mesh->solids;
    const Vec3 local = instance.pose.undo(centre);
    for (int32_t first = 0, end = 0; first < std::ssize(solids); first = end) {
      end = first + solids[first].partCount;
      if (distance(solids[first].centre, local) > kAcrossPropMetres) continue;
      const Block block({&instance, first, end});
      if (block.isSmall() && view.sees(instance.piece->parts[first])) blocks.push_back(block);
    }
  });
  return blocks;
}

class Stack {
 public:
  Stack(const View& view, const PartRange& prop, const Vec3& point, const Vec3& listener)
      : view_(view), point_(point), listener_(listener) {
    for (int32_t first = prop.first, end = 0; first < prop.end; first = end) {
      end = first + prop.instance->mesh->solids[first].partCount;
      members_.emplace_back(PartRange{prop.instance, first, end});
    }
    ownCount_ = members_.size();
    sides_ = members_[0].sideways();
    others_ = blocksNear(view, members_[0].box.centre);
    std::erase_if(others_,
                  [&](const Block& it) { return it.solid.instance == prop.instance && it.solid.first == prop.first; });
    const auto slabs = std::ranges::partition(others_, [](const Block& it) { return !it.isSlab(); });
    slabs_.assign(slabs.begin(), slabs.end());
    others_.erase(slabs.begin(), slabs.end());
  }

  // It grows downwards a layer at a time, since the floor that it stands on may be of blocks too.
  std::vector<PartRange> gather() {
    size_t kept = ownCount_;
    for (bool isOwnLayer = true;; isOwnLayer = false) {
      const double base = -reachAlong(-kUp);
      if (!spreadAbove(base + (isOwnLayer ? kSunkMetres : -kTouchMetres))) break;
      if (members_.size() == kept && !isOwnLayer) break;
      if (members_.size() > kept && (isWall() || spansSpace() || enclosesRoom())) break;
      kept = members_.size();
    }
    members_.erase(members_.begin() + static_cast<ptrdiff_t>(kept), members_.end());
    std::vector<PartRange> props;
    for (const Block& member : std::span(members_).subspan(ownCount_)) props.push_back(member.solid);
    for (const Block& slab : slabs_) {
      if (!props.empty() && isPallet(slab)) props.push_back(slab.solid);
    }
    return props;
  }

 private:
  double reachAlong(const Vec3& way) const {
    double metres = -kInfinity;
    for (const Block& it : members_) metres = std::max(metres, dot(it.box.centre, way) + it.box.reachAlong(way));
    return metres;
  }

  // Takes in all that touch it and rise above a height. False once their centres are further apart than a prop is wide.
  bool spreadAbove(double height) {
    const Vec3 ways[] = {sides_[0], sides_[2], kUp};
    double low[] = {kInfinity, kInfinity, kInfinity}, high[] = {-kInfinity, -kInfinity, -kInfinity};
    for (size_t next = 0; next < members_.size(); ++next) {
      const Block member = members_[next];
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], dot(member.box.centre, ways[axis]));
        high[axis] = std::max(high[axis], dot(member.box.centre, ways[axis]));
        if (high[axis] - low[axis] > kLargestPropMetres || members_.size() > kMostProps) return false;
      }
      std::erase_if(others_, [&](const Block& other) {
        if (!member.touches(other) || other.top() <= height) return false;
        if (isFilled(view_.world, other, listener_)) members_.push_back(other);
        return true;
      });
    }
    return true;
  }

  bool isMember(const Hit& hit) const {
    return std::ranges::any_of(members_, [&](const Block& it) { return it.solid.holds(hit); });
  }

  // Whether something else stands against its outermost props.
  bool isStopped(const Vec3& way) const {
    const double reach = reachAlong(way);
    return std::ranges::any_of(members_, [&](const Block& it) {
      const double half = it.box.reachAlong(way);
      if (dot(it.box.centre, way) + half < reach - kTouchMetres) return false;
      const std::vector<Hit> hits = hitsAlong(view_, {it.box.centre, way, half + kTouchMetres});
      return !std::ranges::all_of(hits, [&](const Hit& hit) { return isMember(hit); });
    });
  }

  // It runs from one wall to another, or from a wall along the ceiling.
  bool isWall() const {
    bool stops[4];
    for (int side = 0; side < 4; ++side) stops[side] = isStopped(sides_[side]);
    return (stops[0] && stops[1]) || (stops[2] && stops[3]) || (std::ranges::count(stops, true) && isStopped(kUp));
  }

  // Round the source, or over its prop. Without a roof, that is only a hollow in the top of the stack.
  bool enclosesRoom() const {
    return enclosesAirAt(point_.y, false) || enclosesAirAt(members_[0].top() + kLeastHeadroomMetres, true);
  }

  // Some air within its outline has walls all round.
  bool enclosesAirAt(double height, bool needsRoof) const {
    double outline[4];
    for (int side = 0; side < 4; ++side) outline[side] = reachAlong(sides_[side]) + kTouchMetres;
    const auto isEnclosed = [&](const Vec3& air) {
      int escapes = 0;
      for (int index = 0; index < kRoomRays && escapes <= kMostRoomEscapes; ++index) {
        const double angle = (index * 7 % kRoomRays + 0.5) * 2 * kPi / kRoomRays;
        Ray ray{air, sides_[0] * std::cos(angle) + sides_[2] * std::sin(angle)};
        for (int side = 0; side < 4; ++side) {
          const double along = dot(ray.direction, sides_[side]);
          if (along > 0) ray.length = std::min(ray.length, (outline[side] - dot(air, sides_[side])) / along);
        }
        escapes += ray.length <= 0 || !view_.isBlocked(ray);
      }
      return escapes <= kMostRoomEscapes;
    };
    for (const Block& member : members_) {
      if (member.base() > height || member.top() < height) continue;
      for (const Vec3& way : member.sideways()) {
        Vec3 air = member.box.centre + way * (member.box.reachAlong(way) + kTouchMetres + kStandOffMetres);
        air.y = height;
        const bool hasRoom =
            std::ranges::none_of(members_, [&](const Block& it) { return it.holds(air, kTouchMetres / 2); });
        if (hasRoom && (!needsRoof || view_.isBlocked({air, kUp, kLargestPropMetres})) && isEnclosed(air)) return true;
      }
    }
    return false;
  }

  // A prop that is no higher than the source rests on something. A block of a roof has air under it, and a floor.
  bool spansSpace() const {
    return std::ranges::any_of(members_, [&](const Block& it) {
      if (it.base() > point_.y) return false;
      return std::ranges::all_of(it.sideways(), [&](const Vec3& way) {
        const Ray down{it.box.centre + way * (it.box.reachAlong(way) / 2), -kUp, kAcrossPropMetres};
        const std::vector<Hit> hits = hitsAlong({view_.world}, down);
        const auto beneath = std::ranges::find_if(hits, [&](const Hit& hit) { return !it.solid.holds(hit); });
        return beneath != hits.end() && !(isKnownSolid(beneath->triangle->fill) && leaves(*beneath, down)) &&
               beneath->metres > it.box.reachAlong(kUp) + kLeastHeadroomMetres;
      });
    });
  }

  // It lies between two layers.
  bool isPallet(const Block& slab) const {
    const auto staysWithin = [&](const Vec3& way, double overhang) {
      return dot(slab.box.centre, way) + slab.box.reachAlong(way) < reachAlong(way) + overhang;
    };
    return slab.liesFlat() && staysWithin(kUp, -kSunkMetres) && staysWithin(-kUp, -kSunkMetres) &&
           std::ranges::all_of(sides_, [&](const Vec3& way) { return staysWithin(way, kTouchMetres); });
  }

  const View& view_;
  Vec3 point_, listener_;
  std::array<Vec3, 4> sides_;
  // Those of the source's own prop come first.
  std::vector<Block> members_;
  size_t ownCount_ = 0;
  std::vector<Block> others_, slabs_;
};

}  // namespace

bool isFilled(const World& world, const Block& block, const Vec3& listener) {
  const SolidBounds& box = block.box;
  const Vec3 way = unit(box.axes[0] * 0.1 + box.axes[1] + box.axes[2] * 0.2);
  const Ray ray{box.centre, way, box.reachAlong(way) + kStandOffMetres};
  for (const Hit& hit : hitsAlong({world}, ray)) {
    if (!block.solid.holds(hit)) continue;
    const Fill fill = hit.triangle->fill;
    return leaves(hit, ray) && (fill == Fill::convex || (fill == Fill::closed && !block.holds(listener)));
  }
  return false;
}

std::vector<PartRange> stackRound(const View& view, const PartRange& prop, const Vec3& point, const Vec3& listener) {
  return Stack(view, prop, point, listener).gather();
}

}  // namespace earshot::rays
