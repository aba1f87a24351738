// Rays from the listener that look for the sky.
#pragma once

#include "propagation/gpu/ray_device.h"
#include "propagation/ray_caster.h"

namespace earshot::rays {

// From a layout::SkyQuery into a layout::SkyFan. A device needs the world that the space stands for.
void traceSky(const RayCaster& caster, std::span<const double> query, std::span<double> fan,
              RayDevice* device = nullptr, std::shared_ptr<const World> world = nullptr);

}  // namespace earshot::rays
