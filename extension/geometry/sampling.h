// Seeded random numbers and evenly spread directions.
#pragma once

#include <cstdint>

#include "geometry/vec.h"

namespace earshot::rays {

// Steps of this size, modulo 1, spread evenly however many are taken.
inline constexpr double kGoldenFraction = std::numbers::phi - 1;

// SplitMix64's finaliser (Steele, Lea and Flood).
inline uint64_t mixBits(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

inline double fraction(double value) { return value - std::floor(value); }

class Random {
 public:
  explicit Random(uint64_t seed) : state_(mixBits(seed + 1)) {}

  // From 0 up to 1.
  double next() { return static_cast<double>(mixBits(state_ += 0x9e3779b97f4a7c15) >> 11) * 0x1p-53; }

  // Marsaglia's method.
  Vec3 direction() {
    for (;;) {
      const double a = 2 * next() - 1, b = 2 * next() - 1, squared = a * a + b * b;
      if (squared >= 1) continue;
      const double scale = 2 * std::sqrt(1 - squared);
      return {a * scale, b * scale, 1 - 2 * squared};
    }
  }

  // A diffuse reflection, by Lambert's cosine law.
  Vec3 lambertDirection(const Vec3& normal) { return normalized(normal * 1.000001 + direction()); }

  Transform rotation() {
    const Vec3 z = direction(), x = normalized(cross(z, direction()));
    return {x, cross(z, x), z, {}};
  }

 private:
  uint64_t state_;
};

// One of a fan of `count` evenly spread directions: the Fibonacci spiral on a sphere.
inline Vec3 fanDirection(int index, int count) {
  const double z = 1 - (2 * index + 1.0) / count, radius = std::sqrt(1 - z * z);
  const double angle = 2 * kPi * fraction(index * kGoldenFraction);
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

}  // namespace earshot::rays
