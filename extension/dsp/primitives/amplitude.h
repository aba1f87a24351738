// The bound on every amplitude in the renderer.
#pragma once

#include <algorithm>

namespace earshot::dsp {

// No gain, volume or sample exceeds this, which is +80 dB. Chosen by hand: far above any real sound, and low enough
// that no product or square of them overflows.
inline constexpr float kMaxAmplitude = 1e4f;
// Zero for NaN too.
inline float safeAmplitude(double amplitude) {
  return amplitude > 0 ? static_cast<float>(std::min<double>(amplitude, kMaxAmplitude)) : 0;
}

}  // namespace earshot::dsp
