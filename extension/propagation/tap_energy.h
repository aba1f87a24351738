// The energy that a source's taps bring together.
#pragma once

#include <span>

namespace earshot::rays {

// From two lists of layout::Tap rows into a layout::TapSums.
void sumTaps(std::span<const double> direct, std::span<const double> reflections, std::span<double> sums);

}  // namespace earshot::rays
