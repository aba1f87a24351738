#include "dsp/primitives/rate_conversion.h"

#include <numbers>

#include "dsp/primitives/kaiser.h"
#include "dsp/primitives/kernels.h"

namespace earshot::dsp {
namespace {

constexpr int kFastestOwnRate = 96000;
constexpr int kSlowestReducedRate = 44100;
// Flat to 84 % of the Nyquist frequency, and 80 dB down from 116 %.
constexpr double kKaiserBeta = 8;

int ratioFor(int deviceRate) {
  int ratio = 1;
  while (deviceRate > kFastestOwnRate && deviceRate / (2 * ratio) >= kSlowestReducedRate && ratio < kBlockFrames)
    ratio *= 2;
  return ratio;
}

}  // namespace

RateChange::RateChange(int deviceRate) : phases_(ratioFor(deviceRate)) {
  const int length = kTaps * ratio();
  for (int tap = 0; tap < length; ++tap) {
    const double frames = static_cast<double>(tap - (length / 2 - 1)) / ratio(), radians = std::numbers::pi * frames;
    const double window = kaiserWindow(kKaiserBeta, 2 * frames / kTaps) / kaiserWindow(kKaiserBeta, 0);
    phases_[tap % ratio()][tap / ratio()] = (radians == 0 ? 1 : std::sin(radians) / radians) * window;
  }
}

// The two filters, and the wait for a whole block.
int RateChange::latencyFrames() const {
  return ratio() == 1 ? 0 : (kTaps - 1) * ratio() - 1 + (ratio() - 1) * kBlockFrames;
}

DecimatedSound::DecimatedSound(Sound& source, const RateChange& change, int channels)
    : source_(source),
      change_(change),
      channels_(channels),
      inputs_(channels * change.ratio(), History(RateChange::kTaps)) {
  for (History& input : inputs_) gathering_.push_back(input.advance());
}

void DecimatedSound::gather(int step, float pitch) {
  const int ratio = change_.ratio();
  // A sound that starts in the middle of a block keeps that place in it.
  if (gathered_ < 0) gathered_ = step;
  if (gathered_ == ratio) return;
  const int first = gathered_++ * kBlockFrames / ratio;
  Stereo fast;
  if (!framesLeft_) {
    const int count = channels_ == 1 ? source_.read(fast[0].samples, kBlockFrames, pitch)
                                     : source_.readStereo(fast[0].samples, fast[1].samples, kBlockFrames, pitch);
    for (Block& channel : fast) std::fill(channel.samples + std::max(count, 0), channel.samples + kBlockFrames, 0.0f);
    if (count < kBlockFrames) framesLeft_ = first + count / ratio + RateChange::kTaps;
  }
  const float scale = 1.0f / ratio;
  for (int channel = 0; channel < channels_; ++channel) {
    for (int phase = 0; phase < ratio; ++phase) {
      float* slow = gathering_[channel * ratio + phase] + first;
      for (int frame = ratio - 1 - phase; frame < kBlockFrames; frame += ratio)
        *slow++ = scale * fast[channel].samples[frame];
    }
  }
}

int DecimatedSound::filter(std::span<float* const> channels) {
  for (int channel = 0; channel < channels_; ++channel) {
    std::fill_n(channels[channel], kBlockFrames, 0.0f);
    for (int phase = 0; phase < change_.ratio(); ++phase) {
      History& input = inputs_[channel * change_.ratio() + phase];
      signalKernels().addFiltered(input.block(), change_.phase(phase), RateChange::kTaps, channels[channel]);
      input.advance();
    }
  }
  gathered_ = 0;
  if (!framesLeft_) return kBlockFrames;
  const int count = std::min(*framesLeft_, kBlockFrames);
  *framesLeft_ -= count;
  return count;
}

Interpolator::Interpolator(const RateChange& change)
    : change_(change),
      inputs_{History(RateChange::kTaps), History(RateChange::kTaps)},
      output_(change.ratio() * kEars * kBlockFrames) {}

void Interpolator::take(const float* frames) {
  const int ratio = change_.ratio();
  for (int ear = 0; ear < kEars; ++ear) {
    float* slow = inputs_[ear].advance();
    for (int i = 0; i < kBlockFrames; ++i) slow[i] = frames[kEars * i + ear];
    for (int phase = 0; phase < ratio; ++phase) {
      Block filtered;
      signalKernels().addFiltered(slow, change_.phase(phase), RateChange::kTaps, filtered.samples);
      for (int i = 0; i < kBlockFrames; ++i) output_[kEars * (i * ratio + phase) + ear] = filtered.samples[i];
    }
  }
}

}  // namespace earshot::dsp
