// The probe's rays between one source and the listener: occlusion, and first-order reflections.
#pragma once

#include "propagation/ray_caster.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// Into a layout::PackedOcclusion.
void probeOcclusion(const RayCaster& caster, const SourceListenerPair& pair, std::span<double> occlusion);

// From rows of layout::Wall into rows of layout::SpecularEnergy.
void checkSpecularPaths(const RayCaster& caster, const SourceListenerPair& pair, std::span<const double> walls,
                        std::span<double> energies);

}  // namespace earshot::rays
