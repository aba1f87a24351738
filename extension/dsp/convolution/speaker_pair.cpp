#include "dsp/convolution/speaker_pair.h"

#include "dsp/primitives/denormals.h"
#include "dsp/primitives/kernels.h"

namespace earshot::convolution {
namespace {

// Far above any sound, and low enough that no sum of products overflows.
constexpr float kMostAmplitude = 1e6f;
// Of a change of level or of response.
constexpr double kFadeSeconds = 0.064;
// Longer than any driver waits between mixes, at a usual rate and at a low one.
constexpr double kStaleSeconds = 0.5;
constexpr double kStaleBlocks = 16;

template <typename Gain>
void scale(const Stereo& from, Stereo& to, const Gain& gainAt) {
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int i = 0; i < kBlockFrames; ++i) to[channel].samples[i] = from[channel].samples[i] * gainAt(i);
  }
}

}  // namespace

void Lane::offer(std::shared_ptr<const Response> response) {
  auto convolver = std::make_unique<Convolver>(std::move(response));
  while (retired_.pop()) {
  }
  delete offered_.exchange(convolver.release(), std::memory_order_acq_rel);
}

void Lane::tend(double elapsedSeconds, double mixRateHz) {
  const double blockSeconds = kBlockFrames / mixRateHz;
  wantedFadeBlocks_.store(std::max<int>(2, std::lround(kFadeSeconds / blockSeconds)), std::memory_order_relaxed);
  const double staleSeconds = std::max(kStaleSeconds, kStaleBlocks * blockSeconds);
  while (retired_.pop()) {
  }
  const bool wasStale = unmixedSeconds_ > staleSeconds;
  unmixedSeconds_ = wasMixed_.exchange(false, std::memory_order_relaxed) ? 0 : unmixedSeconds_ + elapsedSeconds;
  if (!wasStale && unmixedSeconds_ > staleSeconds) isStale_.store(true, std::memory_order_relaxed);
}

// Never in the middle of a fade.
void Lane::followRate() {
  if (handedBlocks_ == fadeBlocks_ && dismissedBlocks_ == 0)
    handedBlocks_ = fadeBlocks_ = wantedFadeBlocks_.load(std::memory_order_relaxed);
}

float Lane::risen(int block, int frame) const {
  return dsp::eased((block + (frame + 0.5f) / kBlockFrames) / fadeBlocks_);
}

void Lane::joinSound(float dry) {
  isStale_.store(false, std::memory_order_relaxed);
  forget();
  followRate();
  wasSilent_ = false;
  handedBlocks_ = current_ ? 0 : fadeBlocks_;
  ramp_.reset({dry, 0});
  levels_.reset(ramp_.value());
}

void Lane::process(const float* input, float* output, Levels levels) {
  const dsp::FlushDenormals flush;
  wasMixed_.store(true, std::memory_order_relaxed);
  if (isStale_.exchange(false, std::memory_order_relaxed)) forget();
  const bool wasQuiet = wasSilent_ && !leaving_ && !(current_ && current_->isRinging());
  followRate();
  takeOffer();

  float peak = 0;
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int i = 0; i < kBlockFrames; ++i) dry_[channel].samples[i] = input[kChannels * i + channel];
    peak = std::max(peak, dsp::signalKernels().sanitize(dry_[channel].samples, kMostAmplitude));
  }
  wasSilent_ = peak == 0;
  convolve(wasSilent_);
  mix(output, levels, wasQuiet);
}

// A tail that stood still while its bus slept, or its effect was off, must not resume under the next sound.
void Lane::forget() {
  if (leaving_) retireLeaving();
  if (current_) current_->reset();
  handedBlocks_ = fadeBlocks_;
  wasSilent_ = true;
}

void Lane::retireLeaving() {
  retired_.try_enqueue(std::move(leaving_));
  dismissedBlocks_ = 0;
}

void Lane::takeOffer() {
  if (leaving_ || handedBlocks_ < fadeBlocks_ || !offered_.load(std::memory_order_relaxed)) return;
  leaving_ = std::move(current_);
  current_.reset(offered_.exchange(nullptr, std::memory_order_acq_rel));
  // A sound that starts now has the new response from its first sample.
  if (!wasSilent_) handedBlocks_ = 0;
}

void Lane::convolve(bool isSilent) {
  wet_ = {};
  const bool isHanding = handedBlocks_ < fadeBlocks_;
  if (leaving_) {
    scale(dry_, fed_, [&](int i) { return isHanding ? 1 - risen(handedBlocks_, i) : 0; });
    leaving_->addTo(wet_, fed_, isSilent || !isHanding);
    if (!isHanding && (dismissedBlocks_ > 0 || offered_.load(std::memory_order_relaxed))) {
      scale(wet_, wet_, [&](int i) { return 1 - risen(dismissedBlocks_, i); });
      ++dismissedBlocks_;
    }
    if (!isHanding && (dismissedBlocks_ == fadeBlocks_ || !leaving_->isRinging())) retireLeaving();
  }
  if (isHanding) {
    scale(dry_, fed_, [&](int i) { return risen(handedBlocks_, i); });
    ++handedBlocks_;
  }
  if (current_) current_->addTo(wet_, isHanding ? fed_ : dry_, isSilent);
}

void Lane::mix(float* output, Levels levels, bool wasQuiet) {
  if (wasQuiet) {
    ramp_.reset({levels.dry, levels.wet});
    levels_.reset(ramp_.value());
  }
  ramp_.aim({levels.dry, levels.wet}, fadeBlocks_);
  levels_.push(ramp_.step());
  for (int channel = 0; channel < kChannels; ++channel) {
    dsp::Block sum;
    dsp::signalKernels().addScaled(dry_[channel].samples, levels_.curve(0), sum.samples);
    dsp::signalKernels().addScaled(wet_[channel].samples, levels_.curve(1), sum.samples);
    for (int i = 0; i < kBlockFrames; ++i) output[kChannels * i + channel] = sum.samples[i];
  }
}

}  // namespace earshot::convolution
