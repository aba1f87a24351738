// A fan from a source, which sizes its detector and says how reverberant its own space is.
#pragma once

#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// Writes a layout::Survey. With no `bounces` it leaves the reverberant energy as it was.
void surveySource(const World& world, const Pair& pair, int bounces, std::span<double> survey);

}  // namespace earshot::rays
