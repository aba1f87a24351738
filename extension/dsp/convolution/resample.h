// Resamples an impulse response to the mix rate.
#pragma once

#include <span>
#include <vector>

namespace earshot::convolution {

// The same filter at another rate: its gain and delay at each frequency stay, so its samples scale with their spacing.
std::vector<float> resampleResponse(std::span<const float> samples, double fromHz, double toHz);

}  // namespace earshot::convolution
