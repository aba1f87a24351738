// Occlusion: how much of a source the listener can see, and what is transmitted of the rest.
#pragma once

#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// Writes a layout::PackedOcclusion.
void measureOcclusion(const World& world, const SourceListenerPair& pair, std::span<double> occlusion);

}  // namespace earshot::rays
