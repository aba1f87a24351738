// Fits a rectangle to the frame round a gap, and checks that it separates two spaces.
#include "propagation/routes/openings/openings.h"

#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

// A direction within 26° of the vertical leads to a lintel. Chosen by hand. Less takes a slanting jamb for one.
constexpr double kUpCosine = 0.9;
// How far an opening lies behind its wall's face, and how far beside its frame the wall is tested for. Both were chosen
// by hand. Less is upset by uneven walls; more fits less exactly.
constexpr double kBehindFaceMetres = 0.01, kBesideFrameMetres = 0.03;
// From a point in an opening, how far its frame is looked for. Rays find a wider one unaided. Both were chosen by hand.
// More takes the cross-sections of halls for openings.
constexpr double kWidestFrameMetres = 13, kHighestFrameMetres = 8;
// How far up a street's mouth is aimed at. Little that flies higher comes down again. Chosen by hand. More spreads the
// aimed rays thinner.
constexpr double kStreetMetres = 4;
// The space must be this much wider just beside an opening. Chosen by hand. Less takes a corridor's trim for a doorway.
constexpr double kMinWideningMetres = 0.3;
// The near face of a wall is looked for this far back, and a narrower gap than the second is no opening. Both were
// chosen by hand. More of the first may start beyond another wall; less of the second spends a space's rays on a crack.
constexpr double kThickestFrameMetres = 0.6, kNarrowestMetres = 0.2;
// The widening is tested this share of the way from the centre to each end of a side. Chosen by hand. More grazes the
// floor and the ceiling.
constexpr double kWideningTestShare = 0.8;

// A wall with no thickness has no jambs for a ray in its plane to meet. Its edge is found by bisection.
double metresToSheet(const WorldView& view, const Ray& ray, const Vec3& forwards) {
  const auto isWallAt = [&](double metres) {
    return view.isBlocked({ray.at(metres) - forwards * kBesideFrameMetres, forwards, 2 * kBesideFrameMetres});
  };
  double clear = 0, wall = ray.length - kBesideFrameMetres;
  if (wall < 0 || !isWallAt(wall)) return ray.length;
  while (wall - clear > kBesideFrameMetres) {
    const double middle = (clear + wall) / 2;
    (isWallAt(middle) ? wall : clear) = middle;
  }
  return wall;
}

// As far as the air reaches round a point. Empty unless it ends on all sides, or on all but the top.
std::optional<FacingRectangle> rectangleAround(const WorldView& view, const Gap& gap) {
  const Vec3 side = perpendicular(gap.forwards);
  FacingRectangle found{gap.centre, gap.forwards, side, cross(side, gap.forwards)};
  bool hasSides = true;
  const auto fit = [&](const Vec3& axis) {
    const auto reach = [&](const Vec3& way) {
      const bool isUp = way.y > kUpCosine;
      const Hit hit = view.closest({found.centre, way, isUp ? kHighestFrameMetres : kWidestFrameMetres});
      (isUp ? found.isFramed : hasSides) &= static_cast<bool>(hit);
      return metresToSheet(view, {found.centre, way, hit ? std::max(hit.metres, kSealMetres) : kStreetMetres},
                           gap.forwards);
    };
    const double ahead = reach(axis), behind = reach(-axis);
    found.centre = found.centre + axis * ((ahead - behind) / 2);
    return (ahead + behind) / 2;
  };
  found.halfWidth = fit(found.side);
  found.halfHeight = fit(found.up);
  return hasSides ? std::optional(found) : std::nullopt;
}

// Moves it from the far face of its wall to the near one.
FacingRectangle atNearFace(const WorldView& view, FacingRectangle frame) {
  const Vec3 before = frame.centre - frame.forwards * kThickestFrameMetres;
  for (const double sign : {-1, 1}) {
    const Ray ray{before + frame.side * (sign * (frame.halfWidth + kBesideFrameMetres)), frame.forwards,
                  kThickestFrameMetres};
    const Hit hit = view.closest(ray);
    if (!hit || !frame.isFacedBy(hit.normalFacing(ray.direction)) || view.isBlocked(Ray::between(before, ray.origin)))
      continue;
    frame.centre = before + frame.forwards * (hit.metres + kBehindFaceMetres);
    break;
  }
  return frame;
}

bool isInWall(const WorldView& view, const Gap& gap) {
  const Hit hit = view.closest(
      {gap.centre - gap.forwards * Opening::kDoorMetres, gap.forwards, Opening::kDoorMetres + kBehindFaceMetres});
  // What is small and stands before the gap, as the top of a staircase does, is not its wall.
  const bool isWall = hit && (hit.metres > Opening::kDoorMetres - kBesideFrameMetres ||
                              hit.instance->mesh->surfaces[hit.surface].area >= kSmallestWallArea);
  return isWall || isBuried(view, gap.centre);
}

// Whether the space is wider just before or behind the frame. Beside a mere cross-section of a room it is not, though
// that may pass a door. So both ends of a side are tried.
bool widensBeside(const WorldView& view, const FacingRectangle& frame) {
  const auto widens = [&](const Vec3& centre, const Vec3& way, double half, const Vec3& along) {
    return !view.isBlocked({centre + along, way, half + kMinWideningMetres}) &&
           !view.isBlocked({centre - along, way, half + kMinWideningMetres});
  };
  for (const double depth : {-Opening::kDoorMetres, Opening::kDoorMetres}) {
    const Vec3 centre = frame.centre + frame.forwards * depth;
    for (const double sign : {-1, 1}) {
      if (widens(centre, frame.side * sign, frame.halfWidth, frame.up * (kWideningTestShare * frame.halfHeight)) ||
          (frame.isFramed &&
           widens(centre, frame.up * sign, frame.halfHeight, frame.side * (kWideningTestShare * frame.halfWidth))))
        return true;
    }
  }
  return false;
}

bool hasDoor(const WorldView& view, const Opening& opening) {
  const Hit hit = view.closest(
      {opening.centre - opening.forwards * Opening::kDoorMetres, opening.forwards, 2 * Opening::kDoorMetres});
  return hit && opening.isFacedBy(hit.normalFacing(opening.forwards));
}

}  // namespace

Plane planeBehind(const Hit& hit, const Ray& ray) {
  const Vec3 forwards = -hit.normalFacing(ray.direction);
  return {forwards, dot(forwards, ray.at(hit.metres)) + kBehindFaceMetres};
}

std::optional<Opening> openingAt(const WorldView& view, const Gap& gap) {
  const WorldView staticView = staticViewOf(view);
  if (isInWall(staticView, gap)) return std::nullopt;
  const std::optional<FacingRectangle> found = rectangleAround(staticView, gap);
  if (!found || 2 * std::min(found->halfWidth, found->halfHeight) < kNarrowestMetres) return std::nullopt;
  Opening opening{atNearFace(staticView, *found)};
  // A wall just beyond it is no door.
  if (isInWall(staticView, {opening.centre, gap.forwards}) || hasDoor(staticView, opening) ||
      !widensBeside(staticView, opening))
    return std::nullopt;
  opening.isShut = hasDoor(view, opening);
  return opening;
}

std::optional<Opening> crossSectionAt(const WorldView& view, const Gap& gap) {
  const WorldView staticView = staticViewOf(view);
  if (isBuried(staticView, gap.centre)) return std::nullopt;
  const std::optional<FacingRectangle> found = rectangleAround(staticView, gap);
  return found && found->isFramed ? std::optional(Opening{*found}) : std::nullopt;
}

FacingRectangle widened(const WorldView& view, const Opening& opening, double metres) {
  FacingRectangle wide = opening;
  wide.centre = opening.centre - opening.forwards * (2 * kBehindFaceMetres);
  const auto widen = [&](const Vec3& axis, double half) {
    double ahead = view.closest({wide.centre, axis, half + metres}).metres,
           behind = view.closest({wide.centre, -axis, half + metres}).metres;
    wide.centre = wide.centre + axis * ((ahead - behind) / 2);
    return (ahead + behind) / 2;
  };
  wide.halfWidth = widen(opening.side, opening.halfWidth);
  if (opening.isFramed) wide.halfHeight = widen(opening.up, opening.halfHeight);
  return wide;
}

std::vector<Chain::Link> jambsOf(const WorldView& view, const Opening& opening) {
  std::vector<Chain::Link> jambs;
  for (const Vec3& way : {opening.side, -opening.side, opening.up}) {
    const Hit hit =
        view.closest({opening.centre, way, std::max(opening.halfWidth, opening.halfHeight) + kBesideFrameMetres});
    if (hit) jambs.push_back({hit.instance->piece->id, hit.surface});
  }
  return jambs;
}

}  // namespace earshot::rays
