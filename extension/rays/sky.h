// Rays from the listener that look for the sky.
#pragma once

#include "rays/space.h"

namespace earshot::rays {

// From a layout::SkyQuery into a layout::SkyFan.
void traceSky(const Space& space, std::span<const double> query, std::span<double> fan);

// Completes a layout::RainSpot. False where the ray meets no pane or roof that rain reaches.
bool findRainSpot(const Space& space, std::span<double> spot);

}  // namespace earshot::rays
