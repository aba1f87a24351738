// Ray casts against the world. Floats find the triangles and doubles place the hits, so a ray needs no offset at its
// start.
#pragma once

#include "core/isa.h"
#include "geometry/world.h"

namespace earshot::rays {

struct Ray {
  Vec3 origin, direction;
  double length = kFarMetres;

  static Ray between(const Vec3& from, const Vec3& to) { return {from, normalized(to - from), distance(from, to)}; }
  Vec3 at(double metres) const { return origin + direction * metres; }
};

struct Hit {
  double metres = 0;
  const Instance* instance = nullptr;
  const Triangle* triangle = nullptr;
  int32_t partIndex = 0, surface = 0;

  explicit operator bool() const { return triangle; }
  const Part& part() const { return instance->piece->parts[partIndex]; }
  double surfaceArea() const {
    return triangle->solidity == Solidity::voxel ? instance->mesh->surfaces[surface].area : triangle->surfaceArea;
  }
  Vec3 outwards() const { return instance->pose.applyBasis(triangle->plane.normal); }
  Vec3 normalFacing(const Vec3& direction) const {
    const Vec3 normal = outwards();
    return dot(normal, direction) > 0 ? -normal : normal;
  }
  // Whether it is on one of the narrow stair steps of a voxel slope, which give no specular reflection.
  bool isOnStep(const Ray& ray) const;
};

// The world as one query sees it: without the bodies and parts that the query ignores.
struct WorldView {
  const World& world;
  int32_t ignoredBody = 0;
  bool staticOnly = false;
  // Ranges of serials, each as its first and the one past its last.
  std::span<const double> ignoredParts{};

  bool sees(const Part& part) const {
    for (size_t at = 0; at + 1 < ignoredParts.size(); at += 2) {
      if (part.serial >= ignoredParts[at] && part.serial < ignoredParts[at + 1]) return false;
    }
    return part.isSeenWithout(ignoredBody);
  }

  // Where faces coincide, the piece and triangle added last win.
  Hit closest(const Ray& ray) const;
  bool isBlocked(const Ray& ray) const;
  // In no order, and of a voxel grid only the first. Returns how many there are, which may be more than fit.
  size_t allHits(const Ray& ray, std::span<Hit> hits) const;
};

// The first face along a ray of an instance that is a voxel grid.
Hit firstVoxelFace(const Instance& instance, const Ray& ray);

struct CastFunctions {
  Hit (*closest)(const WorldView&, const Ray&);
  bool (*isBlocked)(const WorldView&, const Ray&);
  size_t (*allHits)(const WorldView&, const Ray&, std::span<Hit>);
};

namespace baseline {
extern const CastFunctions castFunctions;
}
namespace avx2 {
extern const CastFunctions castFunctions;
}

inline const CastFunctions& castFunctionsForThisCpu() {
  static const CastFunctions& chosen = EARSHOT_FOR_THIS_CPU(castFunctions);
  return chosen;
}

inline Hit WorldView::closest(const Ray& ray) const { return castFunctionsForThisCpu().closest(*this, ray); }
inline bool WorldView::isBlocked(const Ray& ray) const { return castFunctionsForThisCpu().isBlocked(*this, ray); }
inline size_t WorldView::allHits(const Ray& ray, std::span<Hit> hits) const {
  return castFunctionsForThisCpu().allHits(*this, ray, hits);
}

// Just short of a hit, on the way that the ray came, so that it is in the air that the ray crossed.
inline Vec3 justBefore(const Ray& ray, double metres) { return ray.at(metres - std::min(1e-5, metres / 2)); }

}  // namespace earshot::rays
