// A fan of rays that is the same every time, for measuring the space round a point.
#pragma once

#include <array>

#include "geometry/sampling.h"

namespace earshot::rays {

template <int kRays>
struct FixedFan {
  // The fan is turned, so that no ray runs along an axis of the level.
  static const Vec3& direction(int index) {
    static const auto directions = [] {
      const Transform rotation = Random(1).rotation();
      std::array<Vec3, kRays> turned;
      for (int ray = 0; ray < kRays; ++ray) turned[ray] = rotation.applyBasis(fanDirection(ray, kRays));
      return turned;
    }();
    return directions[index];
  }

  // The cubic metres that one ray of this length stands for.
  static double coneVolume(double metres) { return 4 * kPi / 3 / kRays * metres * metres * metres; }
};

}  // namespace earshot::rays
