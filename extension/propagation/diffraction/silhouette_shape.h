// How round a silhouette is along the path, or how sharp.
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

// For `Contact::wedge`.
inline double wedgeAt(const WorldView& view, const Vec3& from, const Contact& contact, const Vec3& to) {
  // Both faces must be flat down to this depth, to within the next constant. Chosen by hand: shorter ones are too small
  // to guide the mid band.
  constexpr double kDepthMetres = 0.35, kFlatMetres = 0.02;
  // Faces that turn by less than 50° are facets of something round.
  constexpr double kFacetCosine = 0.64;
  Vec3 normals[2];
  for (const int side : {0, 1}) {
    const Ray ray = Ray::between(side ? to : from, contact.point - contact.outwards * kDepthMetres);
    const Hit hit = view.closest(ray);
    if (!hit) return 2;
    normals[side] = hit.normalFacing(ray.direction);
    if (std::abs(dot(ray.at(hit.metres) - contact.point, normals[side])) > kFlatMetres) return 2;
  }
  const double cosine = std::max(dot(normals[0], normals[1]), -1.0);
  return cosine > kFacetCosine ? 2 : 1 + std::acos(cosine) / kPi;
}

// Sets the wedge of each bend that has one contact.
inline void measureWedges(const WorldView& view, DiffractionPath& path) {
  for (const Bend& bend : path.bends()) {
    Contact& contact = path.contacts[bend.contacts.data() - path.contacts.data()];
    if (bend.contacts.size() > 1) continue;
    // Its neighbours are on silhouettes, where a ray would meet their own faces.
    const auto lifted = [&](const Vec3& end) { return lerp(contact.point, end, 0.9) + contact.outwards * kSealMetres; };
    contact.wedge = wedgeAt(view, lifted(bend.from), contact, lifted(bend.to));
  }
}

}  // namespace earshot::rays
