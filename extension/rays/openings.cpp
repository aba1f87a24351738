#include "rays/openings.h"

#include "rays/crossing.h"

namespace earshot::rays {
namespace {

constexpr double kBehindFaceMetres = 0.01, kBesideFrameMetres = 0.03;
// From a point in an opening, how far its frame is looked for, and how far it is taken to reach where there is none.
constexpr double kWidestFrameMetres = 5, kUnframedMetres = 1.5;
constexpr double kThickestFrameMetres = 0.6, kNarrowestMetres = 0.2;
constexpr double kApproachReachMetres = 1.6;

// As far as the air reaches round a point. A side that meets nothing within `mostMetres` ends at `openMetres`.
Rectangle rectangleAround(const View& view, const Gap& gap, double mostMetres, double openMetres) {
  const Vec3 side = perpendicular(gap.forwards);
  Rectangle found{gap.centre, gap.forwards, side, cross(side, gap.forwards)};
  const auto fit = [&](const Vec3& axis) {
    const auto reach = [&](const Vec3& way) {
      const Hit hit = view.closest({found.centre, way, mostMetres});
      found.isFramed &= static_cast<bool>(hit);
      return hit ? std::max(hit.metres, kSealMetres) : openMetres;
    };
    const double ahead = reach(axis), behind = reach(-axis);
    found.centre = found.centre + axis * ((ahead - behind) / 2);
    return (ahead + behind) / 2;
  };
  found.halfWidth = fit(found.side);
  found.halfHeight = fit(found.up);
  return found;
}

// Moves it from the far face of its wall to the near one.
Rectangle atNearFace(const View& view, Rectangle frame) {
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

bool isInWall(const View& view, const Gap& gap) {
  const Hit hit = view.closest(
      {gap.centre - gap.forwards * Opening::kLeafMetres, gap.forwards, Opening::kLeafMetres + kBehindFaceMetres});
  return hit || isBuried(view, gap.centre);
}

// Under the sky, a corner is one of many ways round.
bool isUnderSky(const View& view, const Opening& opening) {
  return std::ranges::none_of(std::array{-Opening::kLeafMetres, Opening::kLeafMetres}, [&](double metres) {
    return view.isBlocked({opening.centre + opening.forwards * metres, {0, 1, 0}});
  });
}

bool hasLeaf(const View& view, const Opening& opening) {
  const Hit hit = view.closest(
      {opening.centre - opening.forwards * Opening::kLeafMetres, opening.forwards, 2 * Opening::kLeafMetres});
  return hit && opening.isFacedBy(hit.normalFacing(opening.forwards));
}

}  // namespace

Plane planeBehind(const Hit& hit, const Ray& ray) {
  const Vec3 forwards = -hit.normalFacing(ray.direction);
  return {forwards, dot(forwards, ray.at(hit.metres)) + kBehindFaceMetres};
}

std::optional<Opening> openingAt(const View& view, const Gap& gap) {
  const View fixed{view.world, view.ignoredBody, true, view.ignoredParts};
  if (isInWall(fixed, gap)) return std::nullopt;
  const Rectangle frame = atNearFace(fixed, rectangleAround(fixed, gap, kWidestFrameMetres, kUnframedMetres));
  if (2 * std::min(frame.halfWidth, frame.halfHeight) < kNarrowestMetres ||
      isInWall(fixed, {frame.centre, gap.forwards}))
    return std::nullopt;
  const double reach = std::max({kApproachReachMetres, frame.halfWidth, frame.halfHeight});
  const Gap before{frame.centre - gap.forwards * Opening::kApproachMetres, gap.forwards};
  Opening opening{frame, rectangleAround(fixed, before, reach, reach)};
  opening.isShut = hasLeaf(view, opening);
  return isUnderSky(view, opening) ? std::nullopt : std::optional(opening);
}

}  // namespace earshot::rays
