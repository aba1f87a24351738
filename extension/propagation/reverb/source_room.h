// Estimates a source's own room with a fan of rays: the size of its detector, and how reverberant the room is.
#pragma once

#include "layouts.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// Writes a layout::SourceRoom. With no `bounces` it leaves the reverberant energy as it was.
void estimateSourceRoom(const World& world, const SourceListenerPair& pair, int bounces, std::span<double> sourceRoom);

// Of the detectors of a layout::SourceRoom, from 0.
inline double detectorRadius(std::span<const double> sourceRoom, int detector) {
  return std::min(sourceRoom[layout::SourceRoom::detectorRadius] * (1 << detector),
                  sourceRoom[layout::SourceRoom::widestDetectorRadius]);
}

}  // namespace earshot::rays
