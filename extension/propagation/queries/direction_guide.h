// Where rays in the open are best sent, since most others only reach the sky.
#pragma once

#include "geometry/sampling.h"

namespace earshot::rays {

class DirectionGuide {
 public:
  // A lobe has as many directions within 10° of its axis as from 10° to 20°. A ring has all those that climb about as
  // steeply as its axis.
  enum class Form { lobe, ring };

  DirectionGuide(Form form, const Vec3& axis)
      : form_(form), axis_(axis), climb_(std::clamp(axis.y, kRingHalfWidth - 1, 1 - kRingHalfWidth)) {}

  // Both run from 0 to 1.
  Vec3 direction(double outwards, double round) const {
    const bool isRing = form_ == Form::ring;
    const double cosine = isRing ? climb_ + kRingHalfWidth * (2 * outwards - 1)
                                 : 1 + kLobeCore - kLobeCore * std::exp(kLobeSpan * outwards);
    const Vec3 pole = isRing ? Vec3{0, 1, 0} : axis_, side = perpendicular(pole);
    const double angle = 2 * kPi * round, sine = std::sqrt(std::max(1 - cosine * cosine, 0.0));
    return pole * cosine + (side * std::cos(angle) + cross(side, pole) * std::sin(angle)) * sine;
  }

  // Per steradian.
  double density(const Vec3& direction) const {
    if (form_ == Form::ring)
      return std::abs(direction.y - climb_) <= kRingHalfWidth ? 1 / (4 * kPi * kRingHalfWidth) : 0;
    return 1 / (2 * kPi * kLobeSpan * (1 + kLobeCore - dot(direction, axis_)));
  }

 private:
  static constexpr double kRingHalfWidth = 0.2, kLobeCore = 0.01;
  static inline const double kLobeSpan = std::log(1 + 2 / kLobeCore);

  Form form_;
  Vec3 axis_;
  double climb_;
};

}  // namespace earshot::rays
