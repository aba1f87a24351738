// What a jamb, a stair's tread or a beam keeps of a specular reflection: its share of the Fresnel zone.
#pragma once

#include "geometry/ray_cast.h"

namespace earshot::rays {

struct SpecularBounce {
  const Surface& surface;
  // The normal faces the sound, and `arriving` is a unit vector.
  Vec3 point, normal, arriving;
  // The lengths of the path before it and after it.
  double beforeMetres = 0, afterMetres = 0;
};

// An amplitude. It is 1 for a wide surface, and for a facet of one.
Bands narrowReflectorGain(const WorldView& view, const SpecularBounce& bounce, double speedOfSound);

}  // namespace earshot::rays
