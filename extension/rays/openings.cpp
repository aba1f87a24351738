#include "rays/openings.h"

namespace earshot::rays {
namespace {

constexpr double kSameOpeningMetres = 0.9;
constexpr double kIntoWallMetres[] = {0.03, 0.25}, kIntoOpeningMetres = 0.4;
// An opening lies just behind its wall's face, so that what meets the wall has not gone through.
constexpr double kBehindFaceMetres = 0.01;
constexpr int kFrameRays = 8, kLeastFrameHits = 3;
constexpr double kFrameMetres = 0.9;

Plane planeBehind(const Hit& hit, const Ray& ray) {
  const Vec3 forwards = -hit.normalFacing(ray.direction);
  return {forwards, dot(forwards, ray.at(hit.metres)) + kBehindFaceMetres};
}

// Moves it to the middle of its frame.
Opening centred(const View& view, const Opening& opening) {
  const Vec3 side = perpendicular(opening.forwards), up = cross(side, opening.forwards);
  Vec3 centre = opening.centre;
  for (const Vec3& axis : {side, up}) {
    const auto reach = [&](const Vec3& way) {
      return view.closest({centre, way, Opening::kRadiusMetres * 1.5}).metres;
    };
    centre = centre + axis * ((reach(axis) - reach(-axis)) / 2);
  }
  return {centre, opening.forwards};
}

// Its wall is the largest surface beside the bend that has the two sides apart, and so not the jamb of a door.
Opening openingAtBend(const View& view, const Vec3& before, const Vec3& bend, const Vec3& after) {
  const Vec3 arriving = unit(bend - before), leaving = unit(after - bend), inwards = unit(leaving - arriving);
  Opening opening{bend - inwards * kIntoOpeningMetres, unit(arriving + leaving)};
  double largest = 0;
  for (const Vec3& from : {before, after}) {
    for (const double depth : kIntoWallMetres) {
      const Vec3 aim = bend + unit(across(inwards, unit(bend - from))) * depth;
      const Ray ray{from, unit(aim - from), distance(from, aim) + 2 * kSameOpeningMetres};
      const Hit hit = view.closest(ray);
      if (!hit || hit.instance->mesh->surfaces[hit.surface].area <= largest) continue;
      Plane plane = planeBehind(hit, ray);
      if (plane.heightOf(after) < plane.heightOf(before)) plane = plane.flipped();
      if (std::abs(plane.heightOf(bend)) > kIntoOpeningMetres || plane.heightOf(before) > 0 ||
          plane.heightOf(after) < 0)
        continue;
      largest = hit.instance->mesh->surfaces[hit.surface].area;
      const Vec3 outwards = unit(across(bend - ray.at(hit.metres), plane.normal));
      opening = {bend - plane.normal * plane.heightOf(bend) + outwards * kIntoOpeningMetres, plane.normal};
    }
  }
  return opening;
}

// A wall that a straight stretch goes through without touching it is met by rays beside that stretch.
std::optional<Opening> openingOnStretch(const View& view, const Ray& stretch) {
  const Vec3 side = perpendicular(stretch.direction), up = cross(side, stretch.direction);
  std::vector<Opening> found;
  for (int index = 0; index < kFrameRays; ++index) {
    const double angle = 2 * kPi * index / kFrameRays;
    const Vec3 offset = (side * std::cos(angle) + up * std::sin(angle)) * kFrameMetres;
    const Ray ray{stretch.origin + offset, stretch.direction, stretch.length};
    const Hit hit = view.closest(ray);
    if (!hit) continue;
    const Plane plane = planeBehind(hit, ray);
    const double metres = -plane.heightOf(stretch.origin) / dot(plane.normal, stretch.direction);
    if (metres > 0 && metres < stretch.length) found.push_back({stretch.at(metres), plane.normal});
  }
  for (const Opening& opening : found) {
    const auto isSame = [&](const Opening& other) {
      return distance(other.centre, opening.centre) < kIntoOpeningMetres;
    };
    if (std::ranges::count_if(found, isSame) >= kLeastFrameHits) return opening;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Opening> findOpenings(const View& view, std::span<const Vec3> way) {
  std::vector<Opening> openings;
  const auto isNew = [&](const Vec3& point) {
    return openings.empty() || distance(openings.back().centre, point) > kSameOpeningMetres;
  };
  for (size_t first = 1, last = 1; first < way.size(); first = ++last) {
    const Vec3 &before = way[first - 1], &point = way[first];
    const bool isBend = first + 1 < way.size();
    const auto passed = openingOnStretch(view, Ray::between(before, point));
    if (passed && isNew(passed->centre) && !(isBend && distance(passed->centre, point) < kSameOpeningMetres))
      openings.push_back(centred(view, *passed));
    // The two edges of a frame are one opening.
    while (last + 2 < way.size() && distance(point, way[last + 1]) < kSameOpeningMetres) ++last;
    if (isBend) openings.push_back(centred(view, openingAtBend(view, before, point, way[last + 1])));
  }
  return openings;
}

}  // namespace earshot::rays
