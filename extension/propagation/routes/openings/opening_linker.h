// Completes a chain of openings between two points, by the exits of the spaces on the way.
#pragma once

#include "propagation/routes/endpoint.h"
#include "propagation/routes/openings/openings.h"

namespace earshot::rays {

struct OpeningChain {
  // In order.
  std::vector<Opening> openings;
  // False where some opening does not lead to the space of the next.
  bool isWhole = true;
};

// `known` are in order.
OpeningChain linkOpenings(const WorldView& view, const Endpoint& from, std::span<const Opening> known,
                          const Endpoint& to);

// Of the lines between the two fans, those that meet nothing.
std::vector<Ray> clearLinesBetween(const WorldView& view, const Endpoint& from, const Endpoint& to);

}  // namespace earshot::rays
