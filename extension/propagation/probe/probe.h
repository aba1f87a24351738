// The cheap tier's fan of rays. They only add up what they meet; ts/acoustics/probe says what that means.
#pragma once

#include "propagation/ray_caster.h"

namespace earshot::rays {

inline constexpr int kMostProbeBounces = 16;
inline constexpr double kSamePlaneCosine = 0.9998;
inline constexpr double kSamePlaneMetres = 0.02;

inline bool isSamePlane(const Plane& plane, const Vec3& normal, const Vec3& point) {
  return dot(plane.normal, normal) > kSamePlaneCosine && std::abs(plane.heightOf(point)) < kSamePlaneMetres;
}

// From a layout::ProbeQuery into a layout::Probe. `ends` gets some points of the last bounce; it returns how many.
int probeSpace(const Space& space, std::span<const double> query, std::span<double> sums, std::span<double> ends);

}  // namespace earshot::rays
