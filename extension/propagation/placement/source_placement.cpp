#include "propagation/placement/source_placement.h"

#include "geometry/sampling.h"
#include "layouts.h"
#include "propagation/placement/enclosing_solids.h"
#include "propagation/placement/point_placement.h"
#include "propagation/placement/prop_stack.h"
#include "propagation/placement/prop_stack_exit.h"

namespace earshot::rays {
namespace {

constexpr int kFanRays = 64;
// From this far off a roof, the ground round the house is in sight.
constexpr double kLookoutMetres = 4;
constexpr double kSamePlaneMetres = 0.02;
constexpr double kPastFaceMetres = 1e-4;
constexpr double kOnFaceMetres = 1e-3;
constexpr int kMostCrossedFaces = 256;
constexpr int kWallRays = 16;
// Further walls are the bounds of a level.
constexpr double kFarthestWallMetres = 40;
// A floor further down is a sea bed, or there to catch what falls.
constexpr double kHighestStoreyMetres = 8;
constexpr double kBarelyUnderMetres = 0.03;
constexpr int kSlantingWays = 32;
// Of two ways out that are this alike, the one towards the listener is taken.
constexpr double kTieMetres = 2e-3;

// One side of a face.
struct Side {
  Hit face;
  // Away from the face.
  Vec3 normal;
  Vec3 point;

  bool isUnderside() const { return normal.y < -0.2; }
};

struct Exit {
  Side side;
  double metres = 0;
};

bool hasWallsRound(const View& view, const Vec3& point) {
  int walls = 0;
  for (int index = 0; index < kWallRays; ++index) {
    const double angle = (index + 0.5) * 2 * kPi / kWallRays;
    const Ray ray{point, {std::cos(angle), 0, std::sin(angle)}, kFarthestWallMetres};
    const Hit hit = view.closest(ray);
    walls += hit && std::abs(hit.normalFacing(ray.direction).y) < 0.5;
  }
  return 2 * walls >= kWallRays;
}

// Rocks and foundations are sunk into terrain, so under it only a floor or walls all round make a space.
// The crack between two layers of ground is none.
bool isVoidBeneath(const View& view, const Vec3& point) {
  int floors = 0, escapes = 0;
  for (int index = 0; index < kFanRays; ++index) {
    const Ray ray{point, unit(fanDirection(index, kFanRays) + Vec3{0, -1.01, 0})};
    const Hit hit = view.closest(ray);
    const bool isFloor = hit && hit.normalFacing(ray.direction).y > 0.3;
    const bool isCrack = isFloor && point.y - ray.at(hit.metres).y < kSkinMetres;
    escapes += !hit || isCrack;
    floors += isFloor && !isCrack;
    if (floors >= kFanRays / 4) return false;
  }
  return escapes > kFanRays / 16;
}

// Rays from it meet nothing but its own surface, and the listener is not there.
bool isVoid(const View& view, const Side& side, const Vec3& listener) {
  const Ray line = Ray::between(side.point, listener);
  const Hit first = view.closest(line);
  if (!first) return false;
  const bool isBack = dot(side.face.outwards(), side.normal) < 0;
  const Plane plane = side.face.instance->pose.apply(side.face.triangle->plane);
  if (side.isUnderside()) {
    if (isVoidBeneath(view, side.point)) return true;
    const bool isUnderGround =
        isBack && side.face.triangle->fill == Fill::sheet && first.normalFacing(line.direction).y < -0.2;
    if (!isUnderGround || hasWallsRound(view, side.point)) return false;
    // A floor close below makes a room even without walls, but not for a sound that has barely missed the ground.
    return std::abs(plane.heightOf(side.point)) < kBarelyUnderMetres ||
           !view.isBlocked({side.point, {0, -1, 0}, kHighestStoreyMetres});
  }

  const auto isOwnSurface = [&](const Hit& hit, const Ray& ray) {
    const Vec3 facing = hit.normalFacing(ray.direction);
    const bool isNearPlane = std::abs(plane.heightOf(ray.at(hit.metres))) < kSamePlaneMetres;
    if (isNearPlane && dot(facing, side.normal) > 0.9) return true;
    // The outside of a level that is one mesh.
    return isBack && hit.instance == side.face.instance && hit.triangle->solid() == side.face.triangle->solid() &&
           dot(hit.outwards(), facing) < 0 && (facing.y < 0.5 || hit.metres < kSkinMetres);
  };
  if (!isOwnSurface(first, line)) return false;
  const Ray away{side.point, side.normal, 2 * kLookoutMetres};
  const Vec3 lookout = away.at(view.closest(away).metres / 2);
  int escapes = 0;
  for (int index = 0; index < kFanRays; ++index) {
    const Ray ray{lookout, fanDirection(index, kFanRays)};
    const Hit hit = view.closest(ray);
    if (hit && !isOwnSurface(hit, ray)) return false;
    escapes += !hit;
  }
  return escapes > kFanRays / 4;
}

bool isOnUnderside(const View& view, const Vec3& point) {
  const Hit face = view.closest({point - kUp * kOnFaceMetres, kUp, 2 * kOnFaceMetres});
  return face && face.outwards().y < 0;
}

bool mayBeStacked(const HeldBy& held) {
  if (held.fill == Fill::voxel) return false;
  const Block block(held.solid);
  return block.isSmall() && !block.isSlab();
}

class Placer {
 public:
  Placer(const World& world, std::span<const double> pair)
      : point(Vec3::read(&pair[layout::Pair::source])),
        ignoredBody(static_cast<int32_t>(pair[layout::Pair::ignoredBody])),
        world_(world),
        listener_(Vec3::read(&pair[layout::Pair::listener])) {}

  View view() const { return {world_, ignoredBody, false, ignoredParts}; }

  Place place(const PlaceQuery& query, int32_t housing) {
    leaveSolids(std::max(kSkinMetres, query.reach), housing);
    Place placed = placePoint(view(), point, query);
    // The first step may only take it into a prop that is sunk in the ground.
    for (int step = 0; step < 2 && !placed.isBuried && placed.clearance < kSkinMetres; ++step) {
      point = placed.point;
      leaveVoid();
      if (distance(placed.point, point) == 0) break;
      placed = placePoint(view(), point, query);
    }
    return placed;
  }

  void leaveSolids(double reach, int32_t housing) {
    std::vector<HeldBy> holding = ignoreProps();
    if (holding.empty() || surface(reach)) return;
    const auto isHousing = [&](const HeldBy& held) {
      return held.fill == Fill::convex && housing != 0 &&
             held.solid.instance->piece->parts[held.solid.first].body == housing;
    };
    if (const auto own = std::ranges::find_if(holding, isHousing); own != holding.end()) {
      if (ignoredBody == 0 && !isBodyHollow(world_, own->solid, point)) ignoredBody = housing;
      for (const HeldBy& held : holding) {
        if (isHousing(held)) held.solid.appendTo(ignoredParts);
      }
      if (!std::ranges::all_of(holding, isHousing)) surface(reach);
    } else if (std::ranges::find(holding, Fill::convex, &HeldBy::fill) == holding.end()) {
      leaveLump();
    }
  }

  // For a source that is in no solid.
  void leaveVoid() {
    if (!view().isBlocked(Ray::between(point, listener_))) return;
    for (const Vec3& way : waysToFaces(view(), point, kSkinMetres)) {
      const Ray ray{point, way, kSkinMetres + kStandOffMetres};
      const Hit face = view().closest(ray);
      const Side own{face, face ? face.normalFacing(way) : Vec3{}, point};
      if (!face || !isVoid(view(), own, listener_)) continue;
      const auto exit = exitAlong(ray, true);
      if (!exit || (!own.isUnderside() && isVoid(view(), exit->side, listener_))) continue;
      point = exit->side.point;
      ignoreProps();
      return;
    }
  }

  Vec3 point;
  int32_t ignoredBody;
  std::vector<double> ignoredParts;

 private:
  // Returns the solids that still hold the source.
  std::vector<HeldBy> ignoreProps() {
    std::vector<HeldBy> all = solidsHolding({world_, 0, false, ignoredParts}, point, listener_), kept;
    std::optional<PartRange> ownProp;
    // The body that carries the source is left out already, but it may be one of a stack.
    std::erase_if(all, [&](const HeldBy& held) {
      if (held.fill == Fill::voxel || view().sees(held.solid.instance->piece->parts[held.solid.first])) return false;
      if (mayBeStacked(held)) ownProp = held.solid;
      return true;
    });
    std::vector<double> ignored = ignoredParts;
    for (const HeldBy& held : all) {
      if (const auto prop = propOf(view(), held, all, point, listener_)) {
        prop->appendTo(ignored);
        ownProp = prop;
      } else {
        kept.push_back(held);
      }
    }
    ignoredParts = std::move(ignored);
    if (ownProp) {
      ignoreStack(*ownProp);
    } else if (const auto block = std::ranges::find_if(kept, mayBeStacked); block != kept.end()) {
      // By itself, a crate in the side of a stack looks like a piece of a wall.
      if (isFilled(world_, Block(block->solid), listener_) && ignoreStack(block->solid))
        block->solid.appendTo(ignoredParts);
    }
    // A prop's body may be more than the one solid.
    std::erase_if(kept, [&](const HeldBy& held) {
      return held.fill != Fill::voxel && !view().sees(held.solid.instance->piece->parts[held.solid.first]);
    });
    if (ownProp && kept.empty()) point = wayOutOfStack(view(), *ownProp, point, listener_).value_or(point);
    return kept;
  }

  // False where the prop is in none.
  bool ignoreStack(const PartRange& prop) {
    const std::vector<PartRange> others = stackRound(view(), prop, point, listener_);
    for (const PartRange& other : others) other.appendTo(ignoredParts);
    return !others.empty();
  }

  bool isFree(const Vec3& at, bool mayBeInProps) const {
    const std::vector<HeldBy> all = solidsHolding(view(), at, listener_);
    return std::ranges::all_of(
        all, [&](const HeldBy& held) { return mayBeInProps && propOf(view(), held, all, at, listener_); });
  }

  // The first face along a ray that has room beyond it.
  std::optional<Exit> exitAlong(const Ray& ray, bool mayBeInProps) const {
    double metres = 0;
    for (int crossed = 0; crossed < kMostCrossedFaces && metres < ray.length; ++crossed) {
      const Hit face = view().closest({ray.at(metres), ray.direction, ray.length - metres});
      if (!face) break;
      metres += face.metres;
      const Vec3 normal = -face.normalFacing(ray.direction), beyond = ray.at(metres) + normal * kStandOffMetres;
      const bool enters = isKnownSolid(face.triangle->fill) && dot(face.outwards(), normal) < 0;
      if ((!enters || mayBeInProps) && isFree(beyond, mayBeInProps))
        return Exit{{face, normal, beyond}, metres - (dot(normal, listener_ - beyond) > 0 ? kTieMetres : 0)};
      metres += kPastFaceMetres;
    }
    return std::nullopt;
  }

  // To the nearest open side. Failing that, to a void one: the highest, since that is where a level would be.
  bool surface(double reach) {
    const std::vector<Vec3> straight = waysToFaces(view(), point, reach);
    if (straight.empty()) return false;
    // Where a wall stands on a floor, the only way out is aslant.
    std::vector<Vec3> slanting;
    for (int index = 0; index < kSlantingWays; ++index) slanting.push_back(fanDirection(index, kSlantingWays));
    for (size_t first = 0; first < std::min<size_t>(straight.size(), 6); ++first) {
      for (size_t second = 0; second < first; ++second) {
        const Vec3 sum = straight[first] + straight[second];
        if (length(sum) > 0.5) slanting.push_back(unit(sum));
      }
    }
    struct Search {
      std::span<const Vec3> ways;
      double reach;
      bool mayBeInProps;
    };
    const Search searches[] = {
        {straight, reach, false}, {straight, reach, true}, {slanting, std::numbers::sqrt2 * reach, false}};
    std::optional<Side> highest;
    for (const Search& search : searches) {
      std::vector<Exit> exits;
      for (const Vec3& way : search.ways) {
        // From a little way back, so that a face that the source is on is met.
        const Ray ray{point - way * kPastFaceMetres, way, search.reach};
        if (const auto exit = exitAlong(ray, search.mayBeInProps)) exits.push_back(*exit);
      }
      std::ranges::stable_sort(exits, {}, &Exit::metres);
      for (const Exit& exit : exits) {
        if (!isVoid(view(), exit.side, listener_)) {
          point = exit.side.point;
          if (search.mayBeInProps) ignoreProps();
          return true;
        }
        if (!highest || exit.side.normal.y > highest->normal.y + 0.1) highest = exit.side;
      }
    }
    if (highest) point = highest->point;
    return highest.has_value();
  }

  // A prop that is one with the ground, in a mesh or a voxel grid, cannot be left out. It is measured with rays, and
  // its sound comes from where the line to the listener leaves it.
  void leaveLump() {
    const auto metresAlong = [&](const Vec3& way) {
      const auto exit = exitAlong({point, way, kAcrossPropMetres}, false);
      return exit ? exit->metres : kInfinity;
    };
    if (metresAlong({0, 1, 0}) > kLargestPropMetres) return;
    double narrowest = kInfinity;
    for (int turn = 0; turn < 6; ++turn) {
      const double angle = turn * kPi / 12;
      const Vec3 way{std::cos(angle), 0, std::sin(angle)}, other{-way.z, 0, way.x};
      const double width = std::max(metresAlong(way) + metresAlong(-way), metresAlong(other) + metresAlong(-other));
      if (width > kAcrossPropMetres) return;
      narrowest = std::min(narrowest, width);
    }
    const auto exit = exitAlong({point, unit(listener_ - point), kAcrossPropMetres}, false);
    if (exit && narrowest <= kLargestPropMetres + 2 * kTieMetres) point = exit->side.point;
  }

  const World& world_;
  Vec3 listener_;
};

}  // namespace

std::vector<double> placeSource(const World& world, std::span<double> pair, int32_t housing) {
  namespace At = layout::Pair;
  const PlaceQuery query{Vec3::read(&pair[At::listener]), pair[At::sourceRadius]};
  Placer placer(world, pair);
  const Vec3 start = placer.point;
  Place place = placer.place(query, housing);
  // A model's origin is at its base, where rounding decides between the prop and the ground. The prop is meant.
  const bool isOnFace = place.clearance < kSkinMetres && !waysToFaces({world}, start, kOnFaceMetres).empty();
  if (isOnFace &&
      (placer.view().isBlocked(Ray::between(place.point, query.towards)) || isOnUnderside(placer.view(), start))) {
    Placer above(world, pair);
    above.point = start + Vec3{0, kStandOffMetres, 0};
    const Place higher = above.place(query, housing);
    if (above.ignoredParts.size() > placer.ignoredParts.size()) {
      place = higher;
      placer.ignoredBody = above.ignoredBody;
      placer.ignoredParts = std::move(above.ignoredParts);
    }
  }
  place.point.write(&pair[At::source]);
  pair[At::sourceClearance] = place.clearance;
  pair[At::ignoredBody] = placer.ignoredBody;
  return std::move(placer.ignoredParts);
}

}  // namespace earshot::rays
