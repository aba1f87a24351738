// Joins the bounces of a space to what few rays would find by chance: an opening, the far side of a wall, or a point.
// This is next-event estimation.
#pragma once

#include "propagation/queries/openings.h"
#include "propagation/queries/particles.h"

namespace earshot::rays {

// Where sound that leaves a space goes.
struct Onward {
  // Null where there are only walls.
  const Opening* opening = nullptr;
  // Of the next space.
  Vec3 goal;
  // A wall may lead past the spaces between, straight to the last, which holds `end`.
  Population &next, &last;
  Vec3 end;
};

// From a source of unit energy.
void aimFromPoint(TraceContext& context, const Vec3& point, const Onward& onward);
void aimFromBounces(TraceContext& context, std::span<const Bounce> bounces, const Onward& onward);
void passWalls(TraceContext& context, std::span<const Bounce> bounces, double rays, const Onward& onward);

struct Joining {
  Vec3 end;
  // An opening on the way to it, if there is one.
  const Opening* opening = nullptr;
  bool isInTheOpen = false;
  double rays = 0;
};

// The energy at the end, without that of solved paths.
Bands join(TraceContext& context, std::span<const Bounce> bounces, const Joining& joining);

}  // namespace earshot::rays
