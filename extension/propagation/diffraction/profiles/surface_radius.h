// How round a silhouette is along the path.
#pragma once

#include "geometry/ray_cast.h"
#include "propagation/diffraction/diffraction_path.h"

namespace earshot::rays {

// From how fast the surface falls away under the contact, so it does not depend on the facets. The steeper side counts:
// the edge of a flat roof is sharp.
inline double surfaceRadiusAt(const WorldView& view, const Vec3& from, const Contact& contact, const Vec3& to) {
  // Chosen by hand. Less sees single facets; more passes under small things, and into the ground.
  constexpr double kDepthMetres = 0.2;
  const Vec3 under = contact.point - contact.outwards * kDepthMetres;
  double radius = kInfinity;
  for (const Vec3& end : {from, to}) {
    const Ray ray = Ray::between(end, under);
    const Hit hit = view.closest(ray);
    if (!hit) return 0;
    const Vec3 offset = ray.at(hit.metres) - contact.point, along = perpendicularPart(offset, contact.outwards);
    radius = std::min(radius, dot(along, along) / (2 * std::max(-dot(offset, contact.outwards), kDepthMetres / 4)));
  }
  return radius;
}

}  // namespace earshot::rays
