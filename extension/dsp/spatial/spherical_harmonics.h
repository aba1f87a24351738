// Real spherical harmonics to order 2, each of mean square 1 (N3D). In the head's frame x is right, y up, z back.
// analysis/hrtf/directions.ts uses the same order.
#pragma once

#include <array>
#include <cmath>

#include "dsp/primitives/block.h"

namespace earshot::dsp {

using Vector = std::array<float, 3>;
using Harmonics = std::array<float, kHarmonics>;

inline constexpr float kSqrt3 = 1.7320508f;
inline constexpr float kSqrt5 = 2.2360680f;
inline constexpr float kSqrt15 = 3.8729833f;

inline constexpr int kPressure = 0;
inline constexpr int kRightward = 1;
inline constexpr int kSideways = 7;
// Those that change sign between left and right.
inline constexpr bool kIsLateral[kHarmonics] = {false, true, false, false, true, false, true, false, false};

inline float dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

// Zero for a vector that has no direction.
inline Vector normalized(const Vector& v) {
  const float length = std::sqrt(dot(v, v));
  if (!std::isfinite(length) || length < 1e-12f) return {};
  return {v[0] / length, v[1] / length, v[2] / length};
}

// A zero direction gives pressure alone.
inline Harmonics harmonicsOf(const Vector& unit) {
  const auto [x, y, z] = unit;
  return {1,
          kSqrt3 * x,
          kSqrt3 * y,
          kSqrt3 * z,
          kSqrt15 * x * y,
          kSqrt15 * y * z,
          kSqrt15 * x * z,
          kSqrt5 / 2 * (2 * x * x - y * y - z * z),
          kSqrt15 / 2 * (y * y - z * z)};
}

}  // namespace earshot::dsp
