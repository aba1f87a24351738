// Mixes taps' low bands, and brings their sum back to the full rate.
#include "dsp/low_band/low_band_field.h"

#include "dsp/primitives/history.h"
#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

void LowBandField::add(const float* signal, const std::array<Curve, kHarmonics>& gains) {
  lowBandKernels().mix(signal, gains.data(), kHarmonics, rate_.blockFrames(), channels_.data());
}

void LowBandField::add(const LowBandField& other, const Curve& share) {
  for (int harmonic = 0; harmonic < kHarmonics; ++harmonic)
    lowBandKernels().mix(other.channels_[harmonic].samples, &share, 1, rate_.blockFrames(), &channels_[harmonic]);
}

void LowBandField::clear() {
  for (Block& channel : channels_) std::fill_n(channel.samples, rate_.blockFrames(), 0.0f);
}

void LowBandField::moveInto(Field& field) {
  float scratch[kBinomialPastFrames + kBlockFrames / 2], doubled[kBlockFrames];
  for (int harmonic = 0; harmonic < kHarmonics; ++harmonic) {
    const float* samples = channels_[harmonic].samples;
    for (int stage = 0, frames = rate_.blockFrames(); stage < rate_.halvings; ++stage, frames *= 2, samples = doubled) {
      const float* input = continuePast(pasts_[harmonic][stage], {samples, static_cast<size_t>(frames)}, scratch);
      lowBandKernels().doubleRate(input, frames, doubled);
    }
    signalKernels().addScaled(samples, {1}, field[kFullBand * kHarmonics + harmonic].samples);
  }
  clear();
}

}  // namespace earshot::dsp
