// A path profile: the cross-section of the world in one half-plane that the line from the listener to the source
// borders. The listener is at the origin, the source lies along x, and y leads away from that line.
#pragma once

#include "propagation/diffraction/aperture.h"
#include "propagation/diffraction/profiles/profile_obstacles.h"

namespace earshot::rays {

// A string pulled tight from the listener to the source, round all that blocks the line or is joined to such a thing.
class ProfileHull {
 public:
  explicit ProfileHull(double metres) : points_{{0, 0}, {metres, 0}}, low_{0, 0}, high_{metres, 0} {}

  void add(const Vec2& point);
  // True as well where the gap to it is too narrow to pass sound.
  bool touches(const Segment& segment) const;

  // With the listener first and the source last.
  std::span<const Vec2> points() const { return points_; }
  std::span<const Vec2> contacts() const { return points().subspan(1, points_.size() - 2); }
  double height() const { return high_.y; }
  double pathDifference() const;

 private:
  std::vector<Vec2> points_;
  Vec2 low_, high_;
};

// Cuts one profile after another between the two ends of a blocked line.
class PathProfile {
 public:
  PathProfile(const WorldView& view, double metres) : view_(view), metres_(metres), hull_(metres) {}

  // False where this half-plane has no way round with less than that path difference. It takes in what lies within
  // `marginMetres` of the way.
  bool cutRound(const SectionPlane& plane, double mostPathDifference, double marginMetres);

  const ProfileHull& hull() const { return hull_; }
  // What the hull does not hold, by path difference.
  std::vector<ProfileObstacle> obstacles() const;
  // The narrowest place between what the hull holds and the rest, where that comes within `gapMetres` of a contact.
  Slit slitWithin(double gapMetres) const;
  // Whether the straight stretch between two contacts follows a surface, and does not bridge a hollow.
  bool followsSurface(const Vec2& from, const Vec2& to) const;

 private:
  bool growHull(double mostPathDifference);

  const WorldView& view_;
  double metres_;
  SectionPlane plane_;
  Rectangle rectangle_;
  ProfileHull hull_;
  // The first `heldCount_` are within the hull.
  std::vector<Segment> segments_;
  size_t heldCount_ = 0;
};

}  // namespace earshot::rays
