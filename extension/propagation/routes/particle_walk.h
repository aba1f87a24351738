// A random walk: follows a fixed number of rays through one space, generation by generation, and favours those that
// near a goal.
#pragma once

#include "propagation/routes/openings/openings.h"
#include "propagation/routes/particles.h"

namespace earshot::rays {

struct Walk {
  // Where the sound comes in, and where it is wanted.
  Vec3 entry, goal;
  // The opening at the goal, if there is one. Rays end there.
  const Opening* exit = nullptr;
  bool isInTheOpen = false;
  double rays = 0;
};

// The first rays of a source of unit energy at the entry.
std::vector<Particle> emit(TraceContext& context, const Walk& walk);

// Turns what enters the space into its bounces. Returns what flies straight on through the exit.
std::vector<Particle> follow(TraceContext& context, const Walk& walk, SpaceParticles& space);

}  // namespace earshot::rays
