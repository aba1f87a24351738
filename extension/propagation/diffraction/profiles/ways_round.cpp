// The ways round what blocks a line. Each is a dip in the path difference from one profile to the next.
#include "propagation/diffraction/aperture.h"
#include "propagation/diffraction/profiles/fresnel_zone.h"
#include "propagation/diffraction/profiles/path_profile.h"
#include "propagation/diffraction/silhouette_shape.h"

namespace earshot::rays {
namespace {

constexpr int kCount = ProfileRing::kCount;
// A profile is given up once its path difference is this many times the least so far, and this much more. Chosen by
// hand: such a way has a fifth of the amplitude, and its fade takes most of that.
constexpr double kLongestRatio = 25, kLongestMetres = 1;
// A gap is looked for this far beside a way. Chosen by hand: a wider one limits nothing but the lowest bass.
constexpr double kWidestGapMetres = 1.5;
// A gap against a wall that runs along the path counts as a slit from this width down. Chosen by hand. More takes sound
// from a way under a low ceiling, whose reflection makes up for it.
constexpr double kMirrorGapMetres = 0.2;
// The outline's shape is weighed at no more than this phase of the way's own path difference. Beyond it the zone is
// narrower than the step between two profiles, and what a curved outline gathers no longer grows.
constexpr double kShapePhase = 1;
// A further way counts in full once the shortest is this share as deep in its shadow. At the border of the shadow it
// counts as on the lit side, so there is no step. Chosen by hand. Less makes the change between the two faster.
constexpr double kFullDepthShare = 0.25;
// A profile's way stands for another path beside it that is nearly as short. The ratio allows for a profile that is a
// whole step off a straight edge's nearest point. The metres were chosen by hand.
constexpr double kCoveredRatio = 1.35, kCoveredMetres = 0.05;
// Between its two horizons, an obstacle is one flat side if a ray meets it this near to their middle. Chosen by hand: a
// ray that grazes it is that far out.
constexpr double kOnSideMetres = 0.05;

// Halfway along them, wherever the facets' corners happen to be.
Contact middleOf(std::span<const Contact> contacts) {
  double metres = Bend{contacts.front().point, contacts, contacts.back().point}.metres() / 2;
  for (size_t index = 1; index < contacts.size(); ++index) {
    const Contact &from = contacts[index - 1], &to = contacts[index];
    const Vec3 heading = normalized(to.point - from.point);
    if (metres <= distance(from.point, to.point))
      return {from.point + heading * metres, from.tangent,
              normalized(perpendicularPart(from.outwards + to.outwards, heading))};
    metres -= distance(from.point, to.point);
  }
  return contacts.front();
}

class Ring {
 public:
  Ring(const WorldView& view, const LineOfSight& line, double mostPathDifference)
      : view_(view),
        line_(line),
        metres_(distance(line.listener, line.source)),
        ring_(line.listener, line.source),
        profile_(view, metres_) {
    // The top and the sides first, since a way that is found early cuts the others short.
    for (const int index : {2, 9, 0, 11, 3, 8, 1, 10, 4, 7, 5, 6}) {
      const bool isOpen = profile_.cutRound(ring_.at(index), mostPathDifference, 0);
      pathDifferences_[index] = isOpen ? profile_.hull().pathDifference() : kInfinity;
      mostPathDifference = std::min(mostPathDifference, kLongestRatio * pathDifferences_[index] + kLongestMetres);
      isGrazing_ = isOpen && profile_.hull().height() < kSealMetres;
      if (isGrazing_) return;
      heights_[index] = isOpen ? profile_.hull().height() : kInfinity;
      if (isOpen) nearerEnds_[index] = nearerEndOf(profile_.hull());
    }
  }

  WaysRound ways() {
    if (isGrazing_) return {{}, pathDifferences_, true};
    std::vector<int> dips;
    for (int index = 0; index < kCount; ++index) {
      if (isOpen(index) && dipOf(index) == index) dips.push_back(index);
    }
    std::ranges::sort(dips, {}, [&](int index) { return std::pair(pathDifferences_[index], index); });
    std::vector<DiffractionPath> paths;
    double shortest = 0;
    for (const int dip : dips) {
      DiffractionPath path = wayAt(dip);
      if (path.isEmpty()) continue;
      const double pathDifference = path.metres() - metres_;
      if (paths.empty()) shortest = pathDifference;
      const double depth = std::sqrt(std::max(shortest, 0.0) / std::max(pathDifference, 1e-12)) / kFullDepthShare;
      const double share = paths.empty() ? 1 : std::min(depth * depth, 1.0);
      const Bands asIfLit = (line_.wavenumbers * -std::max(pathDifference - shortest, 0.0)).map([](float exponent) {
        return std::exp(exponent);
      });
      path.shapeGain = path.shapeGain * (asIfLit * (1 - share) + Bands::all(static_cast<float>(share)));
      path.evaluate(line_.wavenumbers);
      paths.push_back(std::move(path));
    }
    flowRound(paths);
    return {std::move(paths), pathDifferences_, false};
  }

 private:
  void flowRound(std::vector<DiffractionPath>& paths) const {
    double width = kInfinity;
    for (int index = 0; index < kCount / 2; ++index)
      width = std::min(width, heights_[index] + heights_[index + kCount / 2]);
    if (std::isinf(width)) return;
    Bands sum;
    for (const DiffractionPath& path : paths) sum = sum + path.gain;
    const Bands loss = Bands::all(1) - sum, efficiency = scatteringEfficiency(line_.wavenumbers, width);
    // Ways that pass gaps do not flow freely round one small thing, as beside a door.
    const auto factorOf = [&](int band) {
      const float free = (1 - std::max(loss[band], 0.0f) * efficiency[band]) / std::max(sum[band], 1e-20f);
      return free < 1 ? free : std::lerp(1.0f, std::min(free, 2.0f), freedom_[band] * freedom_[band]);
    };
    const Bands factor{factorOf(0), factorOf(1), factorOf(2)};
    for (DiffractionPath& path : paths) {
      path.shapeGain = path.shapeGain * factor;
      path.gain = path.gain * factor;
    }
  }

  double nearerEndOf(const ProfileHull& hull) const {
    const double x = std::ranges::max(hull.points(), {}, &Vec2::y).x;
    return std::max(std::min(x, metres_ - x), 0.0);
  }

  bool isOpen(int index) const { return std::isfinite(pathDifferences_[ProfileRing::wrapped(index)]); }

  int dipOf(int index) const {
    const auto rankOf = [&](int other) { return std::pair(pathDifferences_[other], other); };
    const int least =
        std::ranges::min({index, ProfileRing::wrapped(index - 1), ProfileRing::wrapped(index + 1)}, {}, rankOf);
    return least == index ? index : dipOf(least);
  }

  // In proportion to the square of a way's distance from the line. Only near the line is the path difference so.
  double squaredOffset(double pathDifference, int dip) const {
    return pathDifference * (pathDifference + 4 * nearerEnds_[dip]);
  }

  struct Sample {
    // From the dip.
    double steps, pathDifference;
  };

  // Where a whole step meets a lintel or the floor, half a step may not.
  Sample sampleBeside(int dip, int sign) {
    if (isOpen(dip + sign)) return {1.0 * sign, pathDifferences_[ProfileRing::wrapped(dip + sign)]};
    const bool hasWay = profile_.cutRound(ring_.at(dip + sign / 2.0), kCoveredRatio * pathDifferences_[dip], 0);
    return {sign / 2.0, hasWay ? profile_.hull().pathDifference() : kInfinity};
  }

  // Leaves the profile at the shortest way near a dip, and returns its steps from there. The inverse of a straight
  // silhouette's distance peaks like a cosine, so one or two more samples place it.
  std::optional<double> cutShortest(int dip) {
    const Sample own{0, pathDifferences_[dip]}, before = sampleBeside(dip, -1), after = sampleBeside(dip, 1);
    const auto tangentBy = [&](const Sample& other) {
      const double ratio = std::sqrt(squaredOffset(own.pathDifference, dip) /
                                     std::max(squaredOffset(other.pathDifference, dip), 1e-300));
      return (ratio - std::cos(other.steps * ProfileRing::kStepRadians)) /
             std::sin(other.steps * ProfileRing::kStepRadians);
    };
    const Sample lower = std::ranges::min({before, after}, {}, &Sample::pathDifference),
                 least = std::ranges::min({own, lower}, {}, &Sample::pathDifference);
    const bool isBetween = std::isfinite(before.pathDifference + after.pathDifference) && before.steps == -after.steps;
    const double tangent = isBetween                             ? (tangentBy(before) + tangentBy(after)) / 2
                           : std::isfinite(lower.pathDifference) ? tangentBy(lower)
                                                                 : 0;
    const double most = least.pathDifference * (1 + 1e-9) + 1e-12;
    for (const double steps : {std::clamp(std::atan(tangent) / ProfileRing::kStepRadians, -1.0, 1.0), least.steps}) {
      if (profile_.cutRound(ring_.at(dip + steps), most, kWidestGapMetres)) return steps;
    }
    return std::nullopt;
  }

  // What the outline round a dip gathers, against a straight one.
  Bands outlineGain(int dip, double steps, double pathDifference) const {
    const double squared = std::max(squaredOffset(pathDifference, dip), 1e-300);
    std::array<double, kCount> own{}, straight{};
    for (int index = 0; index < kCount; ++index) {
      const double cosine = std::cos((index - dip - steps) * ProfileRing::kStepRadians);
      straight[index] = cosine > 1e-3 ? 1 / (cosine * cosine) - 1 : kInfinity;
      // A closed profile may have met the ground, which hides nothing. `lengthFactor` finds the silhouette's real ends.
      own[index] = !isOpen(index)        ? straight[index]
                   : dipOf(index) == dip ? std::max(squaredOffset(pathDifferences_[index], dip) / squared - 1, 0.0)
                                         : kInfinity;
    }
    return line_.wavenumbers.map([&](float wavenumber) {
      const double truePhase = std::max(wavenumber * pathDifference, 1e-12), phase = std::min(truePhase, kShapePhase);
      double ownSum = 0, straightSum = 0;
      for (int index = 0; index < kCount; ++index) {
        ownSum += std::exp(-phase * own[index]);
        straightSum += std::exp(-phase * straight[index]);
      }
      const double ratio = ownSum / straightSum;
      // What narrows the outline lies outside the zone of a higher frequency.
      return static_cast<float>(ratio < 1 ? std::pow(ratio, phase / truePhase) : ratio);
    });
  }

  DiffractionPath wayAt(int dip) {
    const std::optional<double> found = cutShortest(dip);
    if (!found) return {};
    const double steps = *found;
    const SectionPlane plane = ring_.at(dip + steps);
    const ProfileHull& hull = profile_.hull();
    DiffractionPath path{line_.listener, line_.source, {}, 0, outlineGain(dip, steps, hull.pathDifference()), {}};
    // Neighbouring faces end a hair apart.
    std::vector<Vec2> points;
    std::ranges::unique_copy(hull.points(), std::back_inserter(points),
                             [](const Vec2& a, const Vec2& b) { return distance(a, b) < kSealMetres; });
    for (size_t index = 1; index + 1 < points.size(); ++index) {
      const Vec2 arriving = points[index] - points[index - 1], leaving = points[index + 1] - points[index];
      const Vec2 heading = arriving * (1 / length(arriving)) + leaving * (1 / length(leaving));
      path.contacts.push_back({plane.at(points[index]), cross(plane.x, plane.y),
                               normalized(plane.y * heading.x - plane.x * heading.y),
                               index == 1 || !profile_.followsSurface(points[index - 1], points[index])});
    }
    if (path.isEmpty()) return path;
    path.radiusMetres = surfaceRadiusAt(view_, path.listener, middleOf(path.contacts), path.source);
    measureWedges(view_, path);
    const Bands unlimited = path.shapeGain;
    applyAperture(path, plane);
    freedom_ =
        minPerBand(freedom_, path.shapeGain * unlimited.map([](float gain) { return 1 / std::max(gain, 1e-20f); }));
    return path;
  }

  Bands lobeGainOf(const Segment& side, const SectionPlane& plane, const Vec3& listener) const {
    const Bands gain = sideLobeGain(side, metres_, line_.wavenumbers);
    if (gain.sum() == 0) return gain;
    const Vec3 middle = plane.at(lerp(side.from, side.to, 0.5));
    const double metres = distance(listener, middle);
    const Hit hit = view_.closest({listener, normalized(middle - listener), metres + kOnSideMetres});
    if (!hit || hit.metres < metres - kOnSideMetres) return {};
    return gain * amplitudeOf(hit.part().reflectance * (Bands::all(1) - hit.part().scattering));
  }

  void applyAperture(DiffractionPath& path, const SectionPlane& plane) {
    const Bands& wavenumbers = line_.wavenumbers;
    const Bend whole{path.listener, path.contacts, path.source};
    const double pathDifference = whole.metres() - metres_;
    const std::vector<ProfileObstacle> obstacles = profile_.obstacles();
    const auto across = std::ranges::min_element(obstacles, {}, &ProfileObstacle::gapMetres);
    const double gap = across == obstacles.end() ? kInfinity : across->gapMetres;
    path.shapeGain = path.shapeGain * lengthFactor(view_, whole, gap, wavenumbers);
    if (gap > kWidestGapMetres) return;
    const double prominence = std::max(across->prominence, std::min(2 - 2 * gap / kMirrorGapMetres, 1.0));
    const Bands closure = wavenumbers.map([&](float wavenumber) {
      const double beyond = std::exp(-wavenumber * std::max(across->lastPathDifference - pathDifference, 0.0));
      return static_cast<float>(prominence * (1 - beyond));
    });
    const Slit slit = profile_.slitWithin(gap);
    if (slit.widthMetres <= kShutGapMetres) return path.contacts.clear();
    const Bands gain = bendGain(whole, wavenumbers, path.radiusMetres),
                through = slitFactor(slit, whole, gain, wavenumbers),
                mirrored =
                    minPerBand(lobeGainOf(across->horizons, plane, path.listener), slit.gain(whole, wavenumbers)) *
                    gain.map([](float value) { return 1 / std::max(value, 1e-20f); });
    const Bands factor = amplitudeOf(through * through + mirrored * mirrored);
    // A slit's own level already holds for its whole length.
    const Bands inSlit = minPerBand(path.shapeGain, Bands::all(1)) * factor;
    path.shapeGain = inSlit * closure + path.shapeGain * (Bands::all(1) - closure);
  }

  const WorldView& view_;
  const LineOfSight& line_;
  double metres_;
  ProfileRing ring_;
  PathProfile profile_;
  bool isGrazing_ = false;
  // The least factor that an aperture has put on any way.
  Bands freedom_ = Bands::all(1);
  // Infinite where a profile has no way.
  std::array<double, kCount> pathDifferences_{}, heights_{};
  // How far along the line each way's highest point is from the nearer end.
  std::array<double, kCount> nearerEnds_{};
};

}  // namespace

bool WaysRound::covers(const DiffractionPath& path) const {
  if (paths.empty()) return false;
  const double index = ProfileRing(path.listener, path.source).indexOf(path.contacts.front().point),
               pathDifference = path.metres() - distance(path.listener, path.source);
  const int before = ProfileRing::wrapped(static_cast<int>(std::floor(index)));
  return std::min(pathDifferences[before], pathDifferences[ProfileRing::wrapped(before + 1)]) <=
         kCoveredRatio * pathDifference + kCoveredMetres;
}

WaysRound findWaysRound(const WorldView& view, const LineOfSight& line, double mostPathDifference) {
  return Ring(view, line, mostPathDifference).ways();
}

}  // namespace earshot::rays
