// Wraps a hull round what blocks a profile, and measures the gap beside it.
#include "propagation/diffraction/profiles/path_profile.h"

namespace earshot::rays {
namespace {

// A face this near the line touches it. It is wider than the seal, so no seam that stops a ray opens in a profile.
constexpr double kOnLineMetres = 2 * kSealMetres;
// A way round may double back this far behind either end. Chosen by hand. More cuts more of the world for ways that the
// search over edges finds anyway.
constexpr double kDoublingBackMetres = 3;
// The first cut reaches this far from the line, and each later one this many times as far. Both were chosen by hand.
// More cuts faces that no way touches; less cuts more often.
constexpr double kFirstReachMetres = 1.5;
constexpr double kReachGrowth = 3;
// A stretch between two contacts bridges a hollow that is deeper than this share of its length, and than this many
// metres. Chosen by hand. Less takes rough ground or a stair for separate screens.
constexpr double kHollowShare = 0.15, kHollowMetres = 0.3;
// A slit goes on for as long as it is within this factor of its least width, and for at most this far. Of each side,
// this many segments are measured. All were chosen by hand: larger values take the room beyond it for part of it.
constexpr double kSlitWidening = 1.02, kDeepestSlitMetres = 0.5;
constexpr size_t kSegmentsPerSide = 12;
// A narrower slit is measured across the profile too. Chosen by hand: the widest that a seam can seem.
constexpr double kObliqueSlitMetres = 0.05;

constexpr auto lowestOf = [](const Segment& segment) { return std::min(segment.from.y, segment.to.y); };

}  // namespace

void ProfileHull::add(const Vec2& point) {
  const auto isOutside = [&](size_t side) {
    return cross(points_[side + 1] - points_[side], point - points_[side]) > 1e-12;
  };
  size_t first = 0;
  while (first + 1 < points_.size() && !isOutside(first)) ++first;
  if (first + 1 == points_.size() || point.y <= kOnBorderMetres) return;
  size_t last = first + 1;
  while (last + 1 < points_.size() && isOutside(last)) ++last;
  const auto begin = points_.begin();
  points_.insert(points_.erase(begin + static_cast<ptrdiff_t>(first) + 1, begin + static_cast<ptrdiff_t>(last)), point);
  low_.x = std::min(low_.x, point.x - kShutGapMetres);
  high_ = {std::max(high_.x, point.x + kShutGapMetres), std::max(high_.y, point.y)};
}

bool ProfileHull::touches(const Segment& segment) const {
  const auto [left, right] = std::minmax(segment.from.x, segment.to.x);
  if (right < low_.x || left > high_.x) return false;
  const Vec2 along = segment.to - segment.from;
  LineRange range{0, 1};
  // Most segments lie wholly on one side of each border, which takes no division to tell.
  const auto keep = [&](double value, double slope) {
    if (value < 0 && value + slope < 0) {
      range.last = -kInfinity;
    } else if (value < 0 || value + slope < 0) {
      range.keep(value, slope);
    }
  };
  keep(segment.from.x - low_.x, along.x);
  keep(high_.x - segment.from.x, -along.x);
  if (points_.size() == 2) keep(kOnLineMetres - segment.from.y, -along.y);
  for (size_t index = 0; points_.size() > 2 && index + 1 < points_.size() && !range.isEmpty(); ++index) {
    const Vec2 side = points_[index + 1] - points_[index];
    // Not at the ends, which may stand right beside a face.
    const bool isAtEnd = index == 0 || index + 2 == points_.size();
    const double gap = isAtEnd ? 0 : kShutGapMetres * (std::abs(side.x) + std::abs(side.y));
    keep(gap - cross(side, segment.from - points_[index]), -cross(side, along));
  }
  if (!range.isEmpty()) return true;
  const std::span<const Vec2> inner = contacts();
  const auto isAgainst = [&](const Vec2& contact) {
    if (contact.x < left - kShutGapMetres || contact.x > right + kShutGapMetres) return false;
    const Vec2 gap = segment.nearestTo(contact) - contact;
    return dot(gap, gap) < kShutGapMetres * kShutGapMetres;
  };
  return !inner.empty() && (isAgainst(inner.front()) || isAgainst(inner.back()));
}

double ProfileHull::pathDifference() const {
  double metres = -points_.back().x;
  for (size_t index = 1; index < points_.size(); ++index) metres += distance(points_[index - 1], points_[index]);
  return std::max(metres, 0.0);
}

// False where the hull cannot be passed.
bool PathProfile::growHull(double mostPathDifference) {
  const auto closesTheWay = [&](const Vec2& point) {
    return point.x < rectangle_.low.x + kOnBorderMetres || point.x > rectangle_.high.x - kOnBorderMetres ||
           (point.y < kOnLineMetres && (point.x < 0 || point.x > metres_));
  };
  // From the line outwards, so that one pass climbs most of an outline.
  std::ranges::sort(std::span(segments_).subspan(heldCount_), {}, lowestOf);
  for (bool hasGrown = true; hasGrown;) {
    hasGrown = false;
    for (size_t index = heldCount_; index < segments_.size(); ++index) {
      const Segment segment = segments_[index];
      if (lowestOf(segment) > hull_.height() + kShutGapMetres) break;
      if (!hull_.touches(segment)) continue;
      if (closesTheWay(segment.from) || closesTheWay(segment.to)) return false;
      hull_.add(segment.from);
      hull_.add(segment.to);
      const auto at = segments_.begin() + static_cast<ptrdiff_t>(index);
      std::rotate(segments_.begin() + static_cast<ptrdiff_t>(heldCount_++), at, at + 1);
      hasGrown = true;
    }
    if (hull_.pathDifference() > mostPathDifference) return false;
  }
  return true;
}

bool PathProfile::cutRound(const SectionPlane& plane, double mostPathDifference, double marginMetres) {
  hull_ = ProfileHull(metres_);
  plane_ = plane;
  rectangle_ = {};
  segments_.clear();
  heldCount_ = 0;
  const double mostReach = std::sqrt(mostPathDifference * (2 * metres_ + mostPathDifference)) / 2 + 2 * kShutGapMetres;
  const double behind = std::min(kDoublingBackMetres, mostPathDifference / 2 + kShutGapMetres);
  for (double reach = std::min(kFirstReachMetres, mostReach) + marginMetres;; reach *= kReachGrowth) {
    // Only the strip beyond the last cut.
    addCrossSection(view_, plane, {{-behind, rectangle_.high.y}, {metres_ + behind, reach}}, segments_);
    rectangle_ = {{-behind, 0}, {metres_ + behind, reach}};
    if (!growHull(mostPathDifference)) return false;
    if (hull_.height() + marginMetres + kShutGapMetres < reach) return true;
  }
}

std::vector<ProfileObstacle> PathProfile::obstacles() const {
  return obstaclesOf(std::span(segments_).subspan(heldCount_), {metres_, rectangle_.high.y}, hull_.contacts());
}

Slit PathProfile::slitWithin(double gapMetres) const {
  const auto nearContacts = [&](std::span<const Segment> segments) {
    std::vector<std::pair<double, Segment>> near;
    for (const Segment& segment : segments) {
      double metres = kInfinity;
      for (const Vec2& contact : {hull_.contacts().front(), hull_.contacts().back()})
        metres = std::min(metres, distance(contact, segment.nearestTo(contact)));
      if (metres <= gapMetres + kDeepestSlitMetres) near.emplace_back(metres, segment);
    }
    std::ranges::sort(near, {}, [](const auto& entry) { return entry.first; });
    near.resize(std::min(near.size(), kSegmentsPerSide));
    return near;
  };
  const auto held = nearContacts(std::span(segments_).first(heldCount_)),
             others = nearContacts(std::span(segments_).subspan(heldCount_));
  // The width across the gap from each end of a segment, and the middle of that crossing.
  std::vector<std::pair<double, Vec2>> crossings;
  const auto crossFrom = [&](const auto& side, const auto& across) {
    for (const auto& [unused, segment] : side) {
      for (const Vec2& end : {segment.from, segment.to}) {
        std::pair<double, Vec2> least{kInfinity, {}};
        for (const auto& other : across) {
          const Vec2 point = other.second.nearestTo(end);
          if (distance(point, end) < least.first) least = {distance(point, end), lerp(point, end, 0.5)};
        }
        if (end.y > kOnLineMetres) crossings.push_back(least);
      }
    }
  };
  crossFrom(held, others);
  crossFrom(others, held);
  if (crossings.empty()) return {gapMetres, 0};
  const auto [leastWidth, throat] =
      std::ranges::min(crossings, {}, [](const auto& crossing) { return crossing.first; });
  Slit slit{std::min(gapMetres, leastWidth), 0};
  std::erase_if(crossings, [&](const auto& crossing) { return crossing.first > kSlitWidening * slit.widthMetres; });
  for (const auto& one : crossings) {
    for (const auto& other : crossings)
      slit.depthMetres = std::max(slit.depthMetres, distance(one.second, other.second));
  }
  slit.depthMetres = std::min(slit.depthMetres, kDeepestSlitMetres);
  if (slit.widthMetres > kObliqueSlitMetres) return slit;

  // The profile may cross it aslant, and a second cut at right angles gives its true width.
  std::vector<Segment> beside;
  const double reach = 4 * kObliqueSlitMetres;
  addCrossSection(view_, {plane_.at(throat), plane_.x, cross(plane_.x, plane_.y)}, {{-reach, -reach}, {reach, reach}},
                  beside);
  double sides[] = {kInfinity, kInfinity};
  for (const Segment& segment : beside) {
    const Vec2 nearest = segment.nearestTo({});
    sides[nearest.y > 0] = std::min(sides[nearest.y > 0], length(nearest));
  }
  slit.widthMetres /= std::hypot(1.0, slit.widthMetres / std::max(sides[0] + sides[1], 1e-9));
  return slit;
}

bool PathProfile::followsSurface(const Vec2& from, const Vec2& to) const {
  const double depth = std::max(kHollowShare * distance(from, to), kHollowMetres);
  const Vec2 middle = lerp(from, to, 0.5);
  return std::ranges::any_of(std::span(segments_).first(heldCount_), [&](const Segment& segment) {
    return distance(middle, segment.nearestTo(middle)) <= depth;
  });
}

}  // namespace earshot::rays
