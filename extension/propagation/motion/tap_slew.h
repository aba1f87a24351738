// Limits how fast a source's taps change in level while things move.
#pragma once

#include <span>

#include "layouts.h"

namespace earshot::rays {

inline constexpr size_t kPlayedTapsSize = layout::PlayedTaps::taps + layout::TapTable::maxTaps * layout::Tap::stride;

// Rows of layout::Tap.
struct WantedTaps {
  std::span<double> direct, reflections;
};

// Reads a layout::SlewQuery. Where the wanted taps are more than a step from the layout::PlayedTaps, it turns their
// gains into a crossfade that is one step on. It then leaves in `played` the wanted taps, followed by the lost ones
// that still sound, the direct ones first.
// Returns whether it has held anything back.
bool slewTaps(std::span<double> query, const WantedTaps& wanted, std::span<double> played);

}  // namespace earshot::rays
