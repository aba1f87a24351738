// The probe's fan of rays. They only add up what they hit; ts/acoustics/probe turns the sums into reverb.
#pragma once

#include "propagation/ray_caster.h"

namespace earshot::rays {

// Hits whose normals are within about 1°, and that are this near one plane, are on one wall. Both were chosen by hand.
// Looser values merge separate walls; tighter ones split a wall by the physics engine's rounding.
inline constexpr double kSamePlaneCosine = 0.9998;
inline constexpr double kSamePlaneMetres = 0.02;

inline bool isSamePlane(const Plane& plane, const Vec3& normal, const Vec3& point) {
  return dot(plane.normal, normal) > kSamePlaneCosine && std::abs(plane.signedDistanceTo(point)) < kSamePlaneMetres;
}

// From a layout::ProbeQuery into a layout::Probe. `ends` gets some points of the last bounce; it returns how many.
int traceProbe(const RayCaster& caster, std::span<const double> query, std::span<double> sums, std::span<double> ends);

}  // namespace earshot::rays
