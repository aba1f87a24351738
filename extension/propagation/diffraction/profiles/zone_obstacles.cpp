// Cuts the Fresnel zone of a line, and weighs what is in it by its path differences.
#include "propagation/diffraction/profiles/zone_obstacles.h"

#include "propagation/diffraction/profiles/fresnel_zone.h"

namespace earshot::rays {
namespace {

// Things beyond this path difference take nothing. There the exact field beside an edge is back at free field in the
// low band, and the other bands are long before.
constexpr double kReachMetres = 0.4;
// A first guess at the room that a profile needs.
constexpr size_t kUsualSegments = 128;

double zoneRadiusOf(double metres) { return std::sqrt(kReachMetres * (2 * metres + kReachMetres)) / 2; }

ZoneObstacles obstaclesInZone(std::span<const Segment> segments, double metres) {
  ZoneObstacles obstacles = obstaclesOf(segments, {metres, zoneRadiusOf(metres)}, {});
  std::erase_if(obstacles, [](const ProfileObstacle& each) { return !(each.firstPathDifference < kReachMetres); });
  return obstacles;
}

}  // namespace

ZoneObstacles obstaclesBeside(const WorldView& view, const SectionPlane& plane, double metres) {
  std::vector<Segment> segments;
  segments.reserve(kUsualSegments);
  addCrossSection(view, plane, {{0, 0}, {metres, zoneRadiusOf(metres)}}, segments);
  return obstaclesInZone(segments, metres);
}

std::array<ZoneObstacles, 2> obstaclesOnBothSides(const WorldView& view, const SectionPlane& plane, double metres) {
  std::vector<Segment> segments, side;
  segments.reserve(2 * kUsualSegments);
  addCrossSection(view, plane, {{0, -zoneRadiusOf(metres)}, {metres, zoneRadiusOf(metres)}}, segments);
  side.reserve(segments.size());
  const auto obstaclesTowards = [&](double sign) {
    side.clear();
    for (const Segment& segment : segments) {
      const Vec2 from{segment.from.x, sign * segment.from.y}, to{segment.to.x, sign * segment.to.y};
      if (from.y < 0 && to.y < 0) continue;
      const auto onLine = [&] { return Vec2{lerp(from, to, from.y / (from.y - to.y)).x, 0}; };
      side.push_back({from.y < 0 ? onLine() : from, to.y < 0 ? onLine() : to});
    }
    return obstaclesInZone(side, metres);
  };
  return {obstaclesTowards(1), obstaclesTowards(-1)};
}

Bands shareBeyond(const Bands& wavenumbers, double pathDifference) {
  if (!(pathDifference < kReachMetres)) return {};
  const double taper = 1 - pathDifference * pathDifference / (kReachMetres * kReachMetres);
  return (wavenumbers * -pathDifference).map([](float exponent) { return std::exp(exponent); }) * taper;
}

Bands shareCoveredBy(const ProfileObstacle& obstacle, const Bands& nearWavenumbers, const Bands& farWavenumbers) {
  if (obstacle.prominence == 0) return {};
  return maxPerBand(shareBeyond(nearWavenumbers, obstacle.firstPathDifference) -
                        shareBeyond(farWavenumbers, obstacle.lastPathDifference),
                    {});
}

Bands efficiencyOf(const ProfileObstacle& obstacle, const Bands& wavenumbers) {
  return scatteringEfficiency(wavenumbers, obstacle.farthestMetres - obstacle.nearest.y) * obstacle.prominence;
}

}  // namespace earshot::rays
