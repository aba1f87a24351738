// The share of a clear line's Fresnel zone that the things beside it leave open.
#include "propagation/diffraction/aperture.h"
#include "propagation/diffraction/profiles/fresnel_zone.h"
#include "propagation/diffraction/profiles/zone_obstacles.h"
#include "propagation/diffraction/silhouette_shape.h"

namespace earshot::rays {
namespace {

constexpr int kCount = ProfileRing::kCount;
// Between these ratios of a gap's length to its width, it turns from a hole into a slit. A square gives up to 2.8, and
// an endless slit at least 3.9, since no profile is more than 15° off its length.
constexpr double kHoleAspect = 2.8, kSlitAspect = 3.8;
// A profile between two that hide less than this share of their zones is taken to be like them, and is not cut. Chosen
// by hand. More saves cuts, and misses more of a small thing beside the line.
constexpr float kSlightShare = 0.2f;
// Two sides this close together, and no further apart along the line, hide all but the crack between them, even where
// they are long enough to count as walls that reflect. Chosen by hand: more takes the floor and a low ceiling for one.
constexpr double kCrackMetres = 0.03, kCrackDepthMetres = 1;

// `gapWavenumbers` are for the first obstacle.
Bands hiddenShare(const ZoneObstacles& obstacles, const Bands& wavenumbers, const Bands& gapWavenumbers) {
  Bands hidden;
  for (const ProfileObstacle& obstacle : obstacles) {
    const bool isFirst = &obstacle == &obstacles.front();
    hidden = hidden + (Bands::all(1) - hidden) *
                          shareCoveredBy(obstacle, isFirst ? gapWavenumbers : wavenumbers, wavenumbers) *
                          efficiencyOf(obstacle, wavenumbers);
  }
  return hidden;
}

class Zone {
 public:
  Zone(const WorldView& view, const LineOfSight& line) : ring_(line.listener, line.source), line_(line) {
    const double metres = distance(line.listener, line.source);
    for (int index = 0; index < kCount / 2; index += 2) {
      auto [one, other] = obstaclesOnBothSides(view, ring_.at(index), metres);
      obstacles_[index] = std::move(one);
      obstacles_[opposite(index)] = std::move(other);
    }
    std::array<float, kCount> hidden{};
    for (int index = 0; index < kCount; index += 2)
      hidden[index] = hiddenShare(obstacles_[index], line.wavenumbers, line.wavenumbers).largest();
    const bool isInCrack = std::ranges::any_of(std::array{0, 2, 4}, [&](int index) { return isCrack(index); });
    for (int index = 1; index < kCount; index += 2) {
      if (isInCrack || std::max(hidden[index - 1], hidden[ProfileRing::wrapped(index + 1)]) > kSlightShare) {
        obstacles_[index] = obstaclesBeside(view, ring_.at(index), metres);
      } else {
        isSkipped_[index] = true;
      }
    }
    for (ZoneObstacles& obstacles : obstacles_) {
      if (isInCrack && !obstacles.empty()) obstacles.front().prominence = 1;
      std::erase_if(obstacles, [](const ProfileObstacle& obstacle) { return obstacle.prominence == 0; });
    }
  }

  LitZone measure() const {
    const Bands& wavenumbers = line_.wavenumbers;
    std::array<Bands, kCount> hidden;
    int most = 0, narrowest = 0;
    for (int index = 0; index < kCount; ++index) {
      hidden[index] = hiddenShare(obstacles_[index], wavenumbers, wavenumbers);
      if (hidden[index].sum() > hidden[most].sum()) most = index;
      if (widthAcross(index) < widthAcross(narrowest)) narrowest = index;
    }
    if (hidden[most].sum() == 0) return {};
    const Contact nearest = contactAt(most);
    if (std::isinf(widthAcross(narrowest))) return {openShare(wavenumbers), nearest, 0, {}};

    // Only a gap between things that hide all beyond them is an aperture.
    const ProfileObstacle &one = obstacles_[narrowest].front(), &other = obstacles_[opposite(narrowest)].front();
    const auto closureOf = [&](const ProfileObstacle& obstacle) {
      return (Bands::all(1) - shareBeyond(wavenumbers, obstacle.lastPathDifference)) * obstacle.prominence;
    };
    const Bands closure = minPerBand(closureOf(one), closureOf(other));
    const Slit slit{
        std::max(distance(one.nearest, {other.nearest.x, -other.nearest.y}), 1e-9),
        std::min(distance(one.horizons.from, one.horizons.to), distance(other.horizons.from, other.horizons.to))};
    const double width = std::max(widthAcross(narrowest), 1e-9);
    const Slit facing{std::abs(one.nearest.x - other.nearest.x) <= slit.depthMetres + width ? width : slit.widthMetres,
                      slit.depthMetres};
    const Bands widening = facing.effectiveWidth(wavenumbers) * (1 / facing.widthMetres);
    const Bands gapWavenumbers = wavenumbers * widening * widening;
    const auto halfOf = [&](const ProfileObstacle& obstacle) {
      return edgeLitGain(gapWavenumbers, obstacle.firstPathDifference) - Bands::all(0.5);
    };
    const double slitShare = slitShareAt(narrowest);
    const Bands aperture = (halfOf(one) + halfOf(other)) * slitShare + openShare(gapWavenumbers) * (1 - slitShare);
    return {aperture * closure + openShare(wavenumbers) * (Bands::all(1) - closure), nearest, 0, {}};
  }

 private:
  static int opposite(int index) { return ProfileRing::wrapped(index + kCount / 2); }

  double distanceTo(int index) const {
    return obstacles_[index].empty() ? kInfinity : std::max(obstacles_[index].front().nearest.y, 0.0);
  }
  double widthAcross(int index) const { return distanceTo(index) + distanceTo(opposite(index)); }

  bool isCrack(int index) const {
    return widthAcross(index) < kCrackMetres &&
           std::abs(obstacles_[index].front().nearest.x - obstacles_[opposite(index)].front().nearest.x) <
               kCrackDepthMetres;
  }

  // Profiles cross a slit's sides, and none runs along it, so they cannot tell its area.
  double slitShareAt(int narrowest) const {
    double longest = 0;
    for (int index = 0; index < kCount / 2; ++index) longest = std::max(longest, widthAcross(index));
    const double aspect = longest / std::max(widthAcross(narrowest), 1e-9);
    return std::clamp((aspect - kHoleAspect) / (kSlitAspect - kHoleAspect), 0.0, 1.0);
  }

  Bands openShare(const Bands& gapWavenumbers) const {
    Bands hidden;
    for (int index = 0; index < kCount; ++index) {
      const double weight =
          1 + (isSkipped_[ProfileRing::wrapped(index - 1)] + isSkipped_[ProfileRing::wrapped(index + 1)]) / 2.0;
      hidden = hidden + hiddenShare(obstacles_[index], line_.wavenumbers, gapWavenumbers) * weight;
    }
    return maxPerBand(Bands::all(1) - hidden * (1.0 / kCount), {});
  }

  // A straight silhouette is nearest between two profiles, where the inverse of its distance peaks like a cosine.
  Contact contactAt(int index) const {
    const double nearest = std::max(distanceTo(index), 1e-9);
    const auto ratioAt = [&](int step) {
      return nearest / std::max(distanceTo(ProfileRing::wrapped(index + step)), nearest);
    };
    const double radians = std::atan((ratioAt(1) - ratioAt(-1)) / (2 * std::sin(ProfileRing::kStepRadians)));
    const SectionPlane plane = ring_.at(index + radians / ProfileRing::kStepRadians);
    const Vec2 point{obstacles_[index].front().nearest.x, nearest * std::cos(radians)};
    return {plane.at(point), cross(plane.x, plane.y), -plane.y};
  }

  ProfileRing ring_;
  const LineOfSight& line_;
  std::array<ZoneObstacles, kCount> obstacles_;
  std::array<bool, kCount> isSkipped_{};
};

}  // namespace

LitZone measureLitZone(const WorldView& view, const LineOfSight& line) {
  LitZone zone = Zone(view, line).measure();
  if (!zone.nearest) return zone;
  const Bend bend{line.listener, {&*zone.nearest, 1}, line.source};
  zone.radiusMetres = surfaceRadiusAt(view, line.listener, *zone.nearest, line.source);
  const Bands round = roundSurfaceGain(line.wavenumbers, zone.radiusMetres, bend.reducedMetres(), 0);
  // It gives back a share of the loss, which is a half at the border of an edge's shadow. An aperture loses more.
  const Bands loss = minPerBand(minPerBand(Bands::all(1) - zone.gain, zone.gain), Bands::all(0.5));
  zone.roundGain = round * loss * 2;
  return zone;
}

}  // namespace earshot::rays
