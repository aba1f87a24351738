// The spaces that sound goes through between two points.
#pragma once

#include "propagation/routes/endpoint.h"
#include "propagation/routes/openings/openings.h"

namespace earshot::rays {

struct Route {
  // In order.
  std::vector<Opening> openings;
  // The walls on the straight line between the points.
  size_t wallCount = 0;
  // Whatever is on that line, much of the sound gets round it.
  bool isOneSpace = false;
  // Whether the openings lead all the way. A search that is unfinished has run out of rays, and the next gets further.
  enum class State { whole, broken, unfinished } state = State::whole;
};

struct RouteSearch {
  // The direct sound's, in order.
  std::span<const Vec3> diffractionPoints;
  // The rays with which it may extend the graph of edges, where those points show no way through the air.
  int graphRays = 0;
};

Route findRoute(const WorldView& view, const Endpoint& from, const RouteSearch& search, const Endpoint& to);

}  // namespace earshot::rays
