// Polyphase decimation and interpolation by a power of two.
#include "dsp/primitives/rate_conversion.h"

#include "dsp/primitives/kaiser.h"
#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {
namespace {

// The renderer runs at the device's rate up to this. Chosen by hand: higher costs time, lower converts at more rates,
// which adds up to 12 ms of latency.
constexpr int kMaxInternalRateHz = 96000;
// The rate is never halved to below this, the rate of a CD. Lower would be cheaper, and would lose audible treble.
constexpr int kMinReducedRateHz = 44100;
// With kTaps, flat to 84 % of the Nyquist frequency and 80 dB down from 116 %. A larger value rejects more, and widens
// that transition.
constexpr double kKaiserBeta = 8;

int ratioFor(int deviceRate) {
  int ratio = 1;
  while (deviceRate > kMaxInternalRateHz && deviceRate / (2 * ratio) >= kMinReducedRateHz && ratio < kBlockFrames)
    ratio *= 2;
  return ratio;
}

}  // namespace

RateConversion::RateConversion(int deviceRate) : phases_(ratioFor(deviceRate)) {
  const KaiserSinc windowedSinc(kKaiserBeta, kTaps / 2);
  const int length = kTaps * ratio();
  for (int tap = 0; tap < length; ++tap) {
    const double frames = static_cast<double>(tap - (length / 2 - 1)) / ratio();
    phases_[tap % ratio()][tap / ratio()] = windowedSinc(frames);
  }
}

// The two filters, and the wait for a whole block.
int RateConversion::latencyFrames() const {
  return ratio() == 1 ? 0 : (kTaps - 1) * ratio() - 1 + (ratio() - 1) * kBlockFrames;
}

DecimatedSound::DecimatedSound(Sound& source, const RateConversion& conversion, int channels)
    : source_(source),
      conversion_(conversion),
      channels_(channels),
      inputs_(channels * conversion.ratio(), History(RateConversion::kTaps)) {
  for (History& input : inputs_) gathering_.push_back(input.advance());
}

void DecimatedSound::gather(int step, float pitch) {
  const int ratio = conversion_.ratio();
  // A sound that starts in the middle of a block keeps that place in it.
  if (gathered_ < 0) gathered_ = step;
  if (gathered_ == ratio) return;
  const int first = gathered_++ * kBlockFrames / ratio;
  Stereo deviceRateBlock;
  if (!framesLeft_) {
    const int count = channels_ == 1 ? source_.read(deviceRateBlock[0].samples, kBlockFrames, pitch)
                                     : source_.readStereo(deviceRateBlock[0].samples, deviceRateBlock[1].samples,
                                                          kBlockFrames, pitch);
    for (Block& channel : deviceRateBlock)
      std::fill(channel.samples + std::max(count, 0), channel.samples + kBlockFrames, 0.0f);
    if (count < kBlockFrames) framesLeft_ = first + count / ratio + RateConversion::kTaps;
  }
  const float scale = 1.0f / ratio;
  for (int channel = 0; channel < channels_; ++channel) {
    for (int phase = 0; phase < ratio; ++phase) {
      float* internalSamples = gathering_[channel * ratio + phase] + first;
      for (int frame = ratio - 1 - phase; frame < kBlockFrames; frame += ratio)
        *internalSamples++ = scale * deviceRateBlock[channel].samples[frame];
    }
  }
}

int DecimatedSound::filter(std::span<float* const> channels) {
  for (int channel = 0; channel < channels_; ++channel) {
    std::fill_n(channels[channel], kBlockFrames, 0.0f);
    for (int phase = 0; phase < conversion_.ratio(); ++phase) {
      History& input = inputs_[channel * conversion_.ratio() + phase];
      signalKernels().addFiltered(input.block(), conversion_.phase(phase), RateConversion::kTaps, channels[channel]);
      input.advance();
    }
  }
  gathered_ = 0;
  if (!framesLeft_) return kBlockFrames;
  const int count = std::min(*framesLeft_, kBlockFrames);
  *framesLeft_ -= count;
  return count;
}

Interpolator::Interpolator(const RateConversion& conversion)
    : conversion_(conversion),
      inputs_{History(RateConversion::kTaps), History(RateConversion::kTaps)},
      output_(conversion.ratio() * kEars * kBlockFrames) {}

void Interpolator::take(const float* frames) {
  const int ratio = conversion_.ratio();
  for (int ear = 0; ear < kEars; ++ear) {
    float* internalSamples = inputs_[ear].advance();
    for (int i = 0; i < kBlockFrames; ++i) internalSamples[i] = frames[kEars * i + ear];
    for (int phase = 0; phase < ratio; ++phase) {
      Block filtered;
      signalKernels().addFiltered(internalSamples, conversion_.phase(phase), RateConversion::kTaps, filtered.samples);
      for (int i = 0; i < kBlockFrames; ++i) output_[kEars * (i * ratio + phase) + ear] = filtered.samples[i];
    }
  }
}

}  // namespace earshot::dsp
