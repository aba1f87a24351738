// Turns an echogram into the envelope that the renderer plays: few nodes where it is even, and many where it is not.
#pragma once

#include <span>

#include "constants.h"
#include "layouts.h"

namespace earshot::rays {

inline constexpr size_t kMaxEnvelopeSize =
    kOctaveCount * layout::EnvelopeNode::maxPerOctave * layout::EnvelopeNode::stride;

struct EnvelopeOptions {
  // Rays were not followed beyond this.
  double tracedSeconds = 0;
  // Stretches the envelope, and keeps the level at which it starts, as a room's decay does.
  double decayScale = 1;
};

// For the sum of two echograms, writes rows of layout::EnvelopeNode and returns their number. The layout::ReverbSummary
// is of the echograms as they are, with no stretch.
int shapeEnvelope(std::span<const double> first, std::span<const double> second, const EnvelopeOptions& options,
                  std::span<double> nodes, std::span<double> summary);

}  // namespace earshot::rays
