// Next-event estimation: connects the bounces in a space to what few rays would find by chance, namely an opening, the
// far side of a wall, or a point.
#pragma once

#include "propagation/routes/openings/openings.h"
#include "propagation/routes/particles.h"

namespace earshot::rays {

// Where sound that leaves a space goes.
struct NextSpace {
  // Null where there are only walls.
  const Opening* opening = nullptr;
  // The point that rays in the next space are steered towards.
  Vec3 goal;
  // A wall may lead past the spaces between, straight to the last, which holds `end`.
  SpaceParticles &next, &last;
  Vec3 end;
};

// From a source of unit energy.
void aimFromPoint(TraceContext& context, const Vec3& point, const NextSpace& nextSpace);
void aimFromBounces(TraceContext& context, std::span<const Bounce> bounces, const NextSpace& nextSpace);
void transmitThroughWalls(TraceContext& context, std::span<const Bounce> bounces, double rays,
                          const NextSpace& nextSpace);

// At the end of the route.
struct Arrival : Departure {
  Vec3 from;
};

struct Connection {
  Vec3 end;
  // Those on the way to it.
  std::span<const Opening> openings;
  bool isInTheOpen = false;
  double rays = 0;
  // Lists what gets there, unless it is null.
  std::vector<Arrival>* arrivals = nullptr;
};

// The energy at the end, without that of the paths which the image method solves.
Octaves connectToEnd(TraceContext& context, std::span<const Bounce> bounces, const Connection& connection);

}  // namespace earshot::rays
