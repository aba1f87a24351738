// The spaces that sound goes through between two points.
#pragma once

#include "propagation/routes/endpoint.h"
#include "propagation/routes/openings.h"

namespace earshot::rays {

struct Route {
  // In order.
  std::vector<Opening> openings;
  // The walls on the straight line between the points.
  size_t wallCount = 0;
  // Whatever is on that line, much of the sound gets round it.
  bool isOneSpace = false;
};

// `diffractionPoints` are the direct sound's, in order.
Route findRoute(const WorldView& view, const Endpoint& from, std::span<const Vec3> diffractionPoints,
                const Endpoint& to);

}  // namespace earshot::rays
