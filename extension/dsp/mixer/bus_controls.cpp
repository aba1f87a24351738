// Ramps a bus's gain, and runs and crossfades its low-pass.
#include "dsp/mixer/bus_controls.h"

#include <limits>
#include <numbers>

#include "dsp/primitives/signal_kernels.h"
#include "dsp/voice/tap_table.h"

namespace earshot::dsp {

void BusControls::setTarget(const BusSettings& settings) {
  wanted_.draft() = settings;
  wanted_.draft().gain = safeAmplitude(settings.gain);
  wanted_.send();
}

void BusControls::step(bool isSilent) {
  if (const BusSettings* wanted = wanted_.take()) settings_ = *wanted;
  const Ramp<1>::Point gain{settings_.isPaused ? 0 : settings_.gain};
  if (!isFrozen()) pausedBlocks_ = settings_.isPaused ? pausedBlocks_ + 1 : 0;
  wasFiltered_ = isFiltered_;
  isFiltered_ = settings_.lowPassHz > 0;
  if (isFiltered_) {
    const float cycles = std::min<float>(settings_.lowPassHz / sampleRate_, kMaxCyclesPerFrame);
    tangent_ = std::tan(std::numbers::pi_v<float> * cycles);
  }
  if (isSilent || !wasFiltered_) filters_ = {};
  if (isSilent) {
    ramp_.reset(gain);
    gain_.reset(gain);
    wasFiltered_ = isFiltered_;
    if (settings_.isPaused) pausedBlocks_ = std::numeric_limits<int>::max();
  }
  ramp_.setTarget(gain, rampBlocks_);
  gain_.push(ramp_.step());
}

// A fourth-order Butterworth of two trapezoidal state-variable filters (Simper, 2013).
void BusControls::lowPass(FilterState& state, float* samples) const {
  // 2·cos(π/8) and 2·cos(3π/8).
  constexpr float kDampings[kStages] = {1.8477591f, 0.7653669f};
  for (int stage = 0; stage < kStages; ++stage) {
    auto [band, low] = state[stage];
    const float scale = 1 / (1 + tangent_ * (tangent_ + kDampings[stage]));
    for (int i = 0; i < kBlockFrames; ++i) {
      const float passed = scale * (band + tangent_ * (samples[i] - low));
      samples[i] = low + tangent_ * passed;
      band = 2 * passed - band;
      low = 2 * samples[i] - low;
    }
    state[stage] = {band, low};
  }
}

void BusControls::apply(int channel, const float* samples, float* adjusted) {
  Block filtered;
  if (wasFiltered_ || isFiltered_) {
    std::copy_n(samples, kBlockFrames, filtered.samples);
    lowPass(filters_[channel], filtered.samples);
    for (int i = 0; wasFiltered_ != isFiltered_ && i < kBlockFrames; ++i) {
      const float u = static_cast<float>(isFiltered_ ? i : kBlockFrames - i) / kBlockFrames;
      filtered.samples[i] = samples[i] + smoothstep(u) * (filtered.samples[i] - samples[i]);
    }
    samples = filtered.samples;
  }
  std::fill_n(adjusted, kBlockFrames, 0.0f);
  signalKernels().addScaled(samples, gain_.curve(0), adjusted);
}

}  // namespace earshot::dsp
