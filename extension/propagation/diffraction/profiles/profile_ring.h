// The half-planes, evenly spaced round a line, in which its path profiles are cut.
#pragma once

#include "geometry/cross_section.h"

namespace earshot::rays {

class ProfileRing {
 public:
  // Chosen by hand. More follow a ragged outline better, and each costs a cross-section.
  static constexpr int kCount = 12;
  static constexpr double kStepRadians = 2 * kPi / kCount;

  static int wrapped(int index) { return (index + kCount) % kCount; }

  ProfileRing(const Vec3& from, const Vec3& to)
      : from_(from), axis_(normalized(to - from)), side_(perpendicular(axis_)), up_(cross(side_, axis_)) {}

  // Half a step off the upright, so that none lies along a level or an upright edge. The first leans from the top.
  SectionPlane at(double index) const {
    const double angle = (index + 0.5) * kStepRadians;
    return {from_, axis_, up_ * std::cos(angle) + side_ * std::sin(angle)};
  }

  // Of the half-plane that holds a point. It is above minus the count.
  double indexOf(const Vec3& point) const {
    return std::atan2(dot(point - from_, side_), dot(point - from_, up_)) / kStepRadians - 0.5;
  }

 private:
  Vec3 from_, axis_, side_, up_;
};

}  // namespace earshot::rays
