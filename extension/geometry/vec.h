// Points, rigid transforms and three-band values.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

namespace earshot::rays {

inline constexpr double kPi = std::numbers::pi;

// Doubles, so that a room far from the origin is as exact as one on it.
struct Vec3 {
  double x = 0, y = 0, z = 0;

  template <typename Number>
  static Vec3 read(const Number* values) {
    return {static_cast<double>(values[0]), static_cast<double>(values[1]), static_cast<double>(values[2])};
  }
  template <typename Number>
  void write(Number* values) const {
    values[0] = static_cast<Number>(x);
    values[1] = static_cast<Number>(y);
    values[2] = static_cast<Number>(z);
  }
  void addTo(double* values) const {
    values[0] += x;
    values[1] += y;
    values[2] += z;
  }
  double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

inline Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
inline Vec3 operator*(const Vec3& a, double scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
inline double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(const Vec3& a) { return std::sqrt(dot(a, a)); }
inline double distance(const Vec3& a, const Vec3& b) { return length(a - b); }
// Zero stays zero.
inline Vec3 normalized(const Vec3& a) { return a * (1 / std::max(length(a), 1e-300)); }
inline Vec3 lerp(const Vec3& a, const Vec3& b, double share) { return a + (b - a) * share; }
inline Vec3 reflect(const Vec3& direction, const Vec3& normal) {
  return direction - normal * (2 * dot(direction, normal));
}
// The part of `a` at right angles to a unit axis.
inline Vec3 perpendicularPart(const Vec3& a, const Vec3& axis) { return a - axis * dot(a, axis); }
inline bool isFinite(const Vec3& a) { return std::isfinite(a.x + a.y + a.z); }
inline double largestCoordinate(const Vec3& a) { return std::max({std::abs(a.x), std::abs(a.y), std::abs(a.z)}); }

// Turns smoothly with `axis`, except where that is near the vertical.
inline Vec3 perpendicular(const Vec3& axis) {
  return normalized(cross(axis, std::abs(axis.y) < 0.999 ? Vec3{0, 1, 0} : Vec3{1, 0, 0}));
}

struct Plane {
  Vec3 normal;
  double offset = 0;

  // Positive on the side that the normal faces.
  double signedDistanceTo(const Vec3& point) const { return dot(normal, point) - offset; }
  Vec3 mirror(const Vec3& point) const { return point - normal * (2 * signedDistanceTo(point)); }
  Plane flipped() const { return {-normal, -offset}; }
};

struct Transform {
  Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin;

  static Transform read(const double* values) {
    return {Vec3::read(values), Vec3::read(values + 3), Vec3::read(values + 6), Vec3::read(values + 9)};
  }
  void write(double* values) const {
    x.write(values);
    y.write(values + 3);
    z.write(values + 6);
    origin.write(values + 9);
  }
  Vec3 applyBasis(const Vec3& a) const { return x * a.x + y * a.y + z * a.z; }
  Vec3 apply(const Vec3& point) const { return applyBasis(point) + origin; }
  // Negative where it mirrors.
  double determinant() const { return dot(x, cross(y, z)); }

  // The inverses, and the transform of a plane, hold for rigid transforms only.
  Vec3 applyInverseBasis(const Vec3& a) const { return {dot(x, a), dot(y, a), dot(z, a)}; }
  Vec3 applyInverse(const Vec3& point) const { return applyInverseBasis(point - origin); }
  Plane apply(const Plane& plane) const {
    const Vec3 normal = applyBasis(plane.normal);
    return {normal, plane.offset + dot(normal, origin)};
  }
};

struct Bands {
  float low = 0, mid = 0, high = 0;

  static Bands all(float value) { return {value, value, value}; }
  static Bands read(const double* values) {
    return {static_cast<float>(values[0]), static_cast<float>(values[1]), static_cast<float>(values[2])};
  }
  void write(double* values) const {
    values[0] = low;
    values[1] = mid;
    values[2] = high;
  }
  void addTo(double* values) const {
    const Bands before = read(values);
    Bands{before.low + low, before.mid + mid, before.high + high}.write(values);
  }
  float operator[](int band) const { return band == 0 ? low : band == 1 ? mid : high; }
  float sum() const { return low + mid + high; }
  float largest() const { return std::max({low, mid, high}); }
  template <typename Function>
  Bands map(const Function& function) const {
    return {function(low), function(mid), function(high)};
  }
};

inline Bands operator+(const Bands& a, const Bands& b) { return {a.low + b.low, a.mid + b.mid, a.high + b.high}; }
inline Bands operator-(const Bands& a, const Bands& b) { return {a.low - b.low, a.mid - b.mid, a.high - b.high}; }
inline Bands operator*(const Bands& a, const Bands& b) { return {a.low * b.low, a.mid * b.mid, a.high * b.high}; }
inline Bands operator*(const Bands& a, double scale) { return a * Bands::all(static_cast<float>(scale)); }
inline Bands maxPerBand(const Bands& a, const Bands& b) {
  return {std::max(a.low, b.low), std::max(a.mid, b.mid), std::max(a.high, b.high)};
}
inline Bands minPerBand(const Bands& a, const Bands& b) {
  return {std::min(a.low, b.low), std::min(a.mid, b.mid), std::min(a.high, b.high)};
}
inline Bands amplitudeOf(const Bands& energy) {
  return energy.map([](float value) { return std::sqrt(value); });
}
// The share of energy that the air leaves over a distance.
inline Bands airTransmission(const Bands& nepersPerMetre, double metres) {
  return (nepersPerMetre * -metres).map([](float value) { return std::exp(value); });
}

}  // namespace earshot::rays
