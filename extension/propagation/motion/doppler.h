// Lets the delays of a tap table depart from the true ones, for a weaker or stronger Doppler effect.
#pragma once

#include <span>

namespace earshot::rays {

// Rewrites the delays and rates of `table` as a layout::DopplerQuery asks. `previous` and `next` hold rows of
// layout::HeardDelay, for the last table and this one. False, with nothing changed, where they have drifted too far.
bool steerDelays(std::span<double> table, std::span<const double> query, std::span<const double> previous,
                 std::span<double> next);

}  // namespace earshot::rays
