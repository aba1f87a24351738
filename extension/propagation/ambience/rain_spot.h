// Finds the places near the listener where rain falls on a pane or a roof.
#pragma once

#include "propagation/ray_caster.h"

namespace earshot::rays {

// Rain is not heard on a thicker roof. Chosen by hand. More takes an upper storey or rock for a roof.
inline constexpr double kThickestRoofMetres = 1.5;
// Rays at least this steep, about 45°, look at the roof. Chosen by hand. Less counts walls as roof.
inline constexpr double kRoofSine = 0.7;

// Completes a layout::RainSpot. False where the ray meets no pane or roof that rain reaches.
bool findRainSpot(const RayCaster& caster, std::span<double> spot);

}  // namespace earshot::rays
