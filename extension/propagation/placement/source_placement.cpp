// Moves a source out of solids, and out of the void behind a level's surfaces.
#include "propagation/placement/source_placement.h"

#include "geometry/sampling.h"
#include "layouts.h"
#include "propagation/placement/enclosing_solids.h"
#include "propagation/placement/point_placement.h"
#include "propagation/placement/prop_stack.h"
#include "propagation/placement/prop_stack_exit.h"

namespace earshot::rays {
namespace {

// Faces within 26° of each other can be one surface. Chosen by hand. More takes rolling terrain for a room.
constexpr double kSameFacingCosine = 0.9;
// A face that slopes by up to 60° is ground, and not a wall. Chosen by hand. Less takes a level's outer walls for
// ground.
constexpr double kGroundCosine = 0.5;
// A later way out must face up by this much more to win. Chosen by hand. Less lets rounding choose between like faces.
constexpr double kHigherNormalMargin = 0.1;
// Rays that tell a void from a space. Chosen by hand. More overlook less, at a cast each.
constexpr int kFanRays = 64;
// From this far off a roof, the ground round the house is in sight. Chosen by hand. Less takes the air over a wide roof
// for a void.
constexpr double kViewpointMetres = 4;
// Hits this near a face's plane are on the same surface. Chosen by hand. More takes things that stand on it for the
// surface.
constexpr double kSamePlaneMetres = 0.02;
// A ray goes on from this far past a face. Chosen by hand. More skips doubled faces.
constexpr double kPastFaceMetres = 1e-4;
// A point this near a face is on it. Chosen by hand. It only has to exceed rounding and the seal.
constexpr double kOnFaceMetres = 1e-3;
// Bounds the time of a search for a way out. Chosen by hand.
constexpr int kMaxCrossedFaces = 256;
// Level rays that look for walls round a point, of which half must hit one. Chosen by hand. Each costs a cast.
constexpr int kWallRays = 16;
// Further walls are the bounds of a level. Chosen by hand. Less takes a large cellar for a void.
constexpr double kFarthestWallMetres = 40;
// A floor further down is a sea bed, or there to catch what falls. Chosen by hand. Less takes a high hall under the
// ground for a void.
constexpr double kHighestStoreyMetres = 8;
// A source this little under the ground was meant to be on it. Chosen by hand. More lifts sources off a cellar's
// ceiling.
constexpr double kBarelyUnderMetres = 0.03;
// Directions tried where no way out leads straight through a face. Chosen by hand. More find narrower ways out, at
// several casts each.
constexpr int kSlantingDirections = 32;
// Of two ways out that are this alike, the one towards the listener is taken. Chosen by hand. More favours the
// listener's side over the nearer one.
constexpr double kTieMetres = 2e-3;
// A face whose normal points further up than this, about 17°, is a floor. Chosen by hand. Less counts the sides of
// sunken rocks as floors.
constexpr double kFloorNormalY = 0.3;
// Under the ground, this many rays on a floor make a space, and more than this many escapes a void. Away from the
// ground, a void needs more escapes than the third. All were chosen by hand. More for floors or fewer for escapes move
// sources out of real spaces; the reverse leaves them muffled outside the level.
constexpr int kMinFloorRays = kFanRays / 4, kMaxEscapesBeneath = kFanRays / 16, kMaxEscapesBeside = kFanRays / 4;

// One side of a face.
struct FaceSide {
  Hit face;
  // Away from the face.
  Vec3 normal;
  Vec3 point;

  bool isUnderside() const { return normal.y < kUndersideNormalY; }
};

struct Exit {
  FaceSide side;
  double metres = 0;
};

bool hasWallsRound(const WorldView& view, const Vec3& point) {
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
bool isVoidBeneath(const WorldView& view, const Vec3& point) {
  int floors = 0, escapes = 0;
  for (int index = 0; index < kFanRays; ++index) {
    const Ray ray{point, normalized(fanDirection(index, kFanRays) + Vec3{0, -1.01, 0})};
    const Hit hit = view.closest(ray);
    const bool isFloor = hit && hit.normalFacing(ray.direction).y > kFloorNormalY;
    const bool isCrack = isFloor && point.y - ray.at(hit.metres).y < kSurfaceDepthMetres;
    escapes += !hit || isCrack;
    floors += isFloor && !isCrack;
    if (floors >= kMinFloorRays) return false;
  }
  return escapes > kMaxEscapesBeneath;
}

// Whether a side faces the void outside the level: rays from it hit nothing but its own surface, and the listener is
// not there.
bool isVoid(const WorldView& view, const FaceSide& side, const Vec3& listener) {
  const Ray line = Ray::between(side.point, listener);
  const Hit first = view.closest(line);
  if (!first) return false;
  const bool isBack = dot(side.face.outwards(), side.normal) < 0;
  const Plane plane = side.face.instance->pose.apply(side.face.triangle->plane);
  if (side.isUnderside()) {
    if (isVoidBeneath(view, side.point)) return true;
    const bool isUnderGround = isBack && side.face.triangle->solidity == Solidity::sheet &&
                               first.normalFacing(line.direction).y < kUndersideNormalY;
    if (!isUnderGround || hasWallsRound(view, side.point)) return false;
    // A floor close below makes a room even without walls, but not for a sound that has barely missed the ground.
    return std::abs(plane.signedDistanceTo(side.point)) < kBarelyUnderMetres ||
           !view.isBlocked({side.point, {0, -1, 0}, kHighestStoreyMetres});
  }

  const auto isOwnSurface = [&](const Hit& hit, const Ray& ray) {
    const Vec3 facing = hit.normalFacing(ray.direction);
    const bool isNearPlane = std::abs(plane.signedDistanceTo(ray.at(hit.metres))) < kSamePlaneMetres;
    if (isNearPlane && dot(facing, side.normal) > kSameFacingCosine) return true;
    // The outside of a level that is one mesh.
    return isBack && hit.instance == side.face.instance && hit.triangle->solid() == side.face.triangle->solid() &&
           dot(hit.outwards(), facing) < 0 && (facing.y < kGroundCosine || hit.metres < kSurfaceDepthMetres);
  };
  if (!isOwnSurface(first, line)) return false;
  const Ray away{side.point, side.normal, 2 * kViewpointMetres};
  const Vec3 viewpoint = away.at(view.closest(away).metres / 2);
  int escapes = 0;
  for (int index = 0; index < kFanRays; ++index) {
    const Ray ray{viewpoint, fanDirection(index, kFanRays)};
    const Hit hit = view.closest(ray);
    if (hit && !isOwnSurface(hit, ray)) return false;
    escapes += !hit;
  }
  return escapes > kMaxEscapesBeside;
}

bool isOnUnderside(const WorldView& view, const Vec3& point) {
  const Hit face = view.closest({point - kUp * kOnFaceMetres, kUp, 2 * kOnFaceMetres});
  return face && face.outwards().y < 0;
}

bool mayBeStacked(const EnclosingSolid& enclosing) {
  if (enclosing.solidity == Solidity::voxel) return false;
  const SolidBox solidBox(enclosing.solid);
  return solidBox.isSmall() && !solidBox.isSlab();
}

class SourcePlacer {
 public:
  SourcePlacer(const World& world, std::span<const double> pair)
      : point(Vec3::read(&pair[layout::PackedPair::source])),
        ignoredBody(static_cast<int32_t>(pair[layout::PackedPair::ignoredBody])),
        world_(world),
        listener_(Vec3::read(&pair[layout::PackedPair::listener])) {}

  WorldView view() const { return {world_, ignoredBody, false, ignoredParts}; }

  PlacedPoint place(const PlacementQuery& query, int32_t housing) {
    leaveSolids(std::max(kSurfaceDepthMetres, query.reach), housing);
    PlacedPoint placed = placePoint(view(), point, query);
    // The first step may only take it into a prop that is sunk in the ground.
    for (int step = 0; step < 2 && !placed.isBuried && placed.clearance < kSurfaceDepthMetres; ++step) {
      point = placed.point;
      leaveVoid();
      if (distance(placed.point, point) == 0) break;
      placed = placePoint(view(), point, query);
    }
    return placed;
  }

  void leaveSolids(double reach, int32_t housing) {
    std::vector<EnclosingSolid> enclosingSolids = ignoreProps();
    if (enclosingSolids.empty() || moveToSurface(reach)) return;
    const auto isHousing = [&](const EnclosingSolid& enclosing) {
      return enclosing.solidity == Solidity::convex && housing != 0 &&
             enclosing.solid.instance->piece->parts[enclosing.solid.first].body == housing;
    };
    if (const auto own = std::ranges::find_if(enclosingSolids, isHousing); own != enclosingSolids.end()) {
      if (ignoredBody == 0 && !isBodyHollow(world_, own->solid, point)) ignoredBody = housing;
      for (const EnclosingSolid& enclosing : enclosingSolids) {
        if (isHousing(enclosing)) enclosing.solid.appendTo(ignoredParts);
      }
      if (!std::ranges::all_of(enclosingSolids, isHousing)) moveToSurface(reach);
    } else if (std::ranges::find(enclosingSolids, Solidity::convex, &EnclosingSolid::solidity) ==
               enclosingSolids.end()) {
      leaveMergedProp();
    }
  }

  // For a source that is in no solid.
  void leaveVoid() {
    if (!view().isBlocked(Ray::between(point, listener_))) return;
    for (const Vec3& direction : directionsToFaces(view(), point, kSurfaceDepthMetres)) {
      const Ray ray{point, direction, kSurfaceDepthMetres + kStandOffMetres};
      const Hit face = view().closest(ray);
      const FaceSide own{face, face ? face.normalFacing(direction) : Vec3{}, point};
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
  std::vector<EnclosingSolid> ignoreProps() {
    std::vector<EnclosingSolid> all = solidsContaining({world_, 0, false, ignoredParts}, point, listener_), kept;
    std::optional<PartRange> ownProp;
    // The body that carries the source is left out already, but it may be one of a stack.
    std::erase_if(all, [&](const EnclosingSolid& enclosing) {
      if (enclosing.solidity == Solidity::voxel ||
          view().sees(enclosing.solid.instance->piece->parts[enclosing.solid.first]))
        return false;
      if (mayBeStacked(enclosing)) ownProp = enclosing.solid;
      return true;
    });
    std::vector<double> ignored = ignoredParts;
    for (const EnclosingSolid& enclosing : all) {
      if (const auto prop = propOf(view(), enclosing, all, point, listener_)) {
        prop->appendTo(ignored);
        ownProp = prop;
      } else {
        kept.push_back(enclosing);
      }
    }
    ignoredParts = std::move(ignored);
    if (ownProp) {
      ignoreStack(*ownProp);
    } else if (const auto solidBox = std::ranges::find_if(kept, mayBeStacked); solidBox != kept.end()) {
      // By itself, a crate in the side of a stack looks like a piece of a wall.
      if (isFilled(world_, SolidBox(solidBox->solid), listener_) && ignoreStack(solidBox->solid))
        solidBox->solid.appendTo(ignoredParts);
    }
    // A prop's body may be more than the one solid.
    std::erase_if(kept, [&](const EnclosingSolid& enclosing) {
      return enclosing.solidity != Solidity::voxel &&
             !view().sees(enclosing.solid.instance->piece->parts[enclosing.solid.first]);
    });
    if (ownProp && kept.empty()) point = wayOutOfStack(view(), *ownProp, point, listener_).value_or(point);
    return kept;
  }

  // False where the prop is in no stack.
  bool ignoreStack(const PartRange& prop) {
    const std::vector<PartRange> others = stackRound(view(), prop, point, listener_);
    for (const PartRange& other : others) other.appendTo(ignoredParts);
    return !others.empty();
  }

  bool isFree(const Vec3& at, bool mayBeInProps) const {
    const std::vector<EnclosingSolid> all = solidsContaining(view(), at, listener_);
    return std::ranges::all_of(all, [&](const EnclosingSolid& enclosing) {
      return mayBeInProps && propOf(view(), enclosing, all, at, listener_);
    });
  }

  // The first face along a ray that has room beyond it.
  std::optional<Exit> exitAlong(const Ray& ray, bool mayBeInProps) const {
    double metres = 0;
    for (int crossed = 0; crossed < kMaxCrossedFaces && metres < ray.length; ++crossed) {
      const Hit face = view().closest({ray.at(metres), ray.direction, ray.length - metres});
      if (!face) break;
      metres += face.metres;
      const Vec3 normal = -face.normalFacing(ray.direction), beyond = ray.at(metres) + normal * kStandOffMetres;
      const bool enters = isKnownSolid(face.triangle->solidity) && dot(face.outwards(), normal) < 0;
      if ((!enters || mayBeInProps) && isFree(beyond, mayBeInProps))
        return Exit{{face, normal, beyond}, metres - (dot(normal, listener_ - beyond) > 0 ? kTieMetres : 0)};
      metres += kPastFaceMetres;
    }
    return std::nullopt;
  }

  // Moves the source to the nearest open side. Failing that, to a void one: the highest, since that is where a level
  // would be.
  bool moveToSurface(double reach) {
    const std::vector<Vec3> straight = directionsToFaces(view(), point, reach);
    if (straight.empty()) return false;
    // Where a wall stands on a floor, the only way out is aslant.
    std::vector<Vec3> slanting;
    for (int index = 0; index < kSlantingDirections; ++index)
      slanting.push_back(fanDirection(index, kSlantingDirections));
    for (size_t first = 0; first < std::min<size_t>(straight.size(), 6); ++first) {
      for (size_t second = 0; second < first; ++second) {
        const Vec3 sum = straight[first] + straight[second];
        if (length(sum) > 0.5) slanting.push_back(normalized(sum));
      }
    }
    struct Search {
      std::span<const Vec3> directions;
      double reach;
      bool mayBeInProps;
    };
    const Search searches[] = {
        {straight, reach, false}, {straight, reach, true}, {slanting, std::numbers::sqrt2 * reach, false}};
    std::optional<FaceSide> highest;
    for (const Search& search : searches) {
      std::vector<Exit> exits;
      for (const Vec3& direction : search.directions) {
        // From a little way back, so that a face that the source is on is met.
        const Ray ray{point - direction * kPastFaceMetres, direction, search.reach};
        if (const auto exit = exitAlong(ray, search.mayBeInProps)) exits.push_back(*exit);
      }
      std::ranges::stable_sort(exits, {}, &Exit::metres);
      for (const Exit& exit : exits) {
        if (!isVoid(view(), exit.side, listener_)) {
          point = exit.side.point;
          if (search.mayBeInProps) ignoreProps();
          return true;
        }
        if (!highest || exit.side.normal.y > highest->normal.y + kHigherNormalMargin) highest = exit.side;
      }
    }
    if (highest) point = highest->point;
    return highest.has_value();
  }

  // A prop that is one with the ground, in a mesh or a voxel grid, cannot be left out. It is measured with rays, and
  // its sound comes from where the line to the listener leaves it.
  void leaveMergedProp() {
    const auto metresAlong = [&](const Vec3& direction) {
      const auto exit = exitAlong({point, direction, kAcrossPropMetres}, false);
      return exit ? exit->metres : kInfinity;
    };
    if (metresAlong({0, 1, 0}) > kLargestPropMetres) return;
    double narrowest = kInfinity;
    for (int turn = 0; turn < 6; ++turn) {
      const double angle = turn * kPi / 12;
      const Vec3 direction{std::cos(angle), 0, std::sin(angle)}, other{-direction.z, 0, direction.x};
      const double width =
          std::max(metresAlong(direction) + metresAlong(-direction), metresAlong(other) + metresAlong(-other));
      if (width > kAcrossPropMetres) return;
      narrowest = std::min(narrowest, width);
    }
    const auto exit = exitAlong({point, normalized(listener_ - point), kAcrossPropMetres}, false);
    if (exit && narrowest <= kLargestPropMetres + 2 * kTieMetres) point = exit->side.point;
  }

  const World& world_;
  Vec3 listener_;
};

}  // namespace

std::vector<double> placeSource(const World& world, std::span<double> pair, int32_t housing) {
  namespace At = layout::PackedPair;
  const PlacementQuery query{Vec3::read(&pair[At::listener]), pair[At::sourceRadius]};
  SourcePlacer placer(world, pair);
  const Vec3 start = placer.point;
  PlacedPoint place = placer.place(query, housing);
  // A model's origin is at its base, where rounding decides between the prop and the ground. The prop is meant.
  const bool isOnFace =
      place.clearance < kSurfaceDepthMetres && !directionsToFaces({world}, start, kOnFaceMetres).empty();
  if (isOnFace &&
      (placer.view().isBlocked(Ray::between(place.point, query.towards)) || isOnUnderside(placer.view(), start))) {
    SourcePlacer above(world, pair);
    above.point = start + Vec3{0, kStandOffMetres, 0};
    const PlacedPoint higher = above.place(query, housing);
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
