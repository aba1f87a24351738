// The spaces that sound goes through between two points.
#pragma once

#include "propagation/queries/endpoint.h"
#include "propagation/queries/openings.h"

namespace earshot::rays {

struct Route {
  // In order.
  std::vector<Opening> openings;
  // On the straight line.
  size_t wallCount = 0;
  // Whatever is on that line, much of the sound gets round it.
  bool isOneSpace = false;
};

// `bends` are those of the direct sound, in order.
Route findRoute(const View& view, const Endpoint& from, std::span<const Vec3> bends, const Endpoint& to);

}  // namespace earshot::rays
