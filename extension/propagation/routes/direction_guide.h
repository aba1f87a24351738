// Importance sampling of directions: where rays in the open are best sent, since most others only reach the sky.
#pragma once

#include "geometry/sampling.h"

namespace earshot::rays {

class DirectionGuide {
 public:
  // A lobe has as many directions within 10° of its axis as from 10° to 20°. A ring has all those that climb about as
  // steeply as its axis.
  enum class Distribution { lobe, ring };

  DirectionGuide(Distribution distribution, const Vec3& axis)
      : distribution_(distribution),
        axis_(axis),
        elevationSine_(std::clamp(axis.y, kRingHalfWidth - 1, 1 - kRingHalfWidth)) {}

  // Both run from 0 to 1.
  Vec3 direction(double radial, double azimuthal) const {
    const bool isRing = distribution_ == Distribution::ring;
    const double cosine = isRing ? elevationSine_ + kRingHalfWidth * (2 * radial - 1)
                                 : 1 + kLobeCore - kLobeCore * std::exp(kLobeSpan * radial);
    const Vec3 pole = isRing ? Vec3{0, 1, 0} : axis_, side = perpendicular(pole);
    const double angle = 2 * kPi * azimuthal, sine = std::sqrt(std::max(1 - cosine * cosine, 0.0));
    return pole * cosine + (side * std::cos(angle) + cross(side, pole) * std::sin(angle)) * sine;
  }

  // Per steradian.
  double density(const Vec3& direction) const {
    if (distribution_ == Distribution::ring)
      return std::abs(direction.y - elevationSine_) <= kRingHalfWidth ? 1 / (4 * kPi * kRingHalfWidth) : 0;
    return 1 / (2 * kPi * kLobeSpan * (1 + kLobeCore - dot(direction, axis_)));
  }

 private:
  // Half the ring's width, as a sine of elevation, and the flat core of the lobe, as 1 − cosine (8°). Both were chosen
  // by hand. Narrower finds a goal in plain line better, and ways round an obstacle worse.
  static constexpr double kRingHalfWidth = 0.2, kLobeCore = 0.01;
  static inline const double kLobeSpan = std::log(1 + 2 / kLobeCore);

  Distribution distribution_;
  Vec3 axis_;
  double elevationSine_;
};

}  // namespace earshot::rays
