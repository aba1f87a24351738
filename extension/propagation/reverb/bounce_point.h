// Where a ray met a surface, kept so that it can be connected to a ray from the path's other end.
#pragma once

#include "geometry/ray_cast.h"
#include "propagation/specular_lobe.h"

namespace earshot::rays {

struct BouncePoint {
  struct Triple {
    static Triple of(const Vec3& v) {
      return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
    }
    Vec3 vector() const { return {x, y, z}; }
    float dot(const Triple& other) const { return x * other.x + y * other.y + z * other.z; }

    float x, y, z;
  };

  // `energy` is what the ray brings. `place` is relative to where the ray set out.
  static BouncePoint of(const Vec3& place, const Vec3& direction, const Hit& hit, const Octaves& energy) {
    // Floats round the place, so it is lifted clear of that.
    constexpr double kLiftMetres = 1e-3;
    const Vec3 normal = hit.normalFacing(direction);
    const Octaves reflected = energy * hit.part().reflectanceOctaves,
                  scattered = reflected * hit.part().scatteringOctaves;
    return {Triple::of(place + normal * kLiftMetres), Triple::of(normal), Triple::of(reflect(direction, normal)),
            scattered, reflected - scattered};
  }

  void scale(double factor) {
    scattered = scattered * factor;
    specular = specular * factor;
  }

  // The energy that it sends one way, per steradian. The two figures are that way's cosines with `normal` and
  // `mirrored`.
  Octaves intensity(float cosine, float alignment) const {
    const Octaves diffuse = scattered * (cosine * std::numbers::inv_pi_v<float>);
    if (alignment <= 1 - kNarrowestLobe) return diffuse;
    return diffuse + specular * (cosine * specularLobe(alignment, mirrored.dot(normal), cosine, 0));
  }

  Triple place, normal, mirrored;
  Octaves scattered, specular;
  float pathMetres = 0;
  // The bounces so far, this one included.
  int32_t order = 0;
  // Numbers its ray among those that set out with it.
  int32_t ray = 0;
};

}  // namespace earshot::rays
