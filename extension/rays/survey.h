// A fan from a source, which sizes its detector and says how reverberant its own space is.
#pragma once

#include "rays/pair.h"

namespace earshot::rays {

// A sphere round a source that collects the listener's rays.
struct Detector {
  double radius;
  // The part that the source can see.
  double volume;
};

// Late sound is spread evenly, so its detector may reach to the walls.
Detector wideDetector(const World& world, const Pair& pair, double usualRadius);

// Writes a layout::Survey. With no `bounces` it leaves the reverberant energy as it was.
void surveySource(const World& world, const Pair& pair, int bounces, std::span<double> survey);

}  // namespace earshot::rays
