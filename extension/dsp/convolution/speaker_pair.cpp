// Crossfades between convolvers, and mixes the dry and the wet signal.
#include "dsp/convolution/speaker_pair.h"

#include "dsp/primitives/denormals.h"
#include "dsp/primitives/signal_kernels.h"

namespace earshot::convolution {
namespace {

// Chosen by hand: far above any sound, and low enough that no sum of products overflows.
constexpr float kMaxAmplitude = 1e6f;
// Of a change of gain or of response. Chosen by hand: shorter clicks, and longer makes the next change wait.
constexpr double kFadeSeconds = 0.064;
// A tail is dropped once Godot has not mixed it for both of these. Chosen by hand, to be longer than any driver waits
// between mixes, at a usual rate and at a low one. Longer would let an old tail resume after a short sleep.
constexpr double kStaleSeconds = 0.5;
constexpr double kStaleBlocks = 16;

template <typename Gain>
void scale(const Stereo& from, Stereo& to, const Gain& gainAt) {
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int i = 0; i < kBlockFrames; ++i) to[channel].samples[i] = from[channel].samples[i] * gainAt(i);
  }
}

}  // namespace

void SpeakerPair::queueResponse(std::shared_ptr<const Response> response) {
  auto convolver = std::make_unique<Convolver>(std::move(response));
  while (retired_.pop()) {
  }
  delete pending_.exchange(convolver.release(), std::memory_order_acq_rel);
}

void SpeakerPair::update(double elapsedSeconds, double mixRateHz) {
  const double blockSeconds = kBlockFrames / mixRateHz;
  wantedFadeBlocks_.store(std::max<int>(2, std::lround(kFadeSeconds / blockSeconds)), std::memory_order_relaxed);
  const double staleSeconds = std::max(kStaleSeconds, kStaleBlocks * blockSeconds);
  while (retired_.pop()) {
  }
  const bool wasStale = unmixedSeconds_ > staleSeconds;
  unmixedSeconds_ = wasMixed_.exchange(false, std::memory_order_relaxed) ? 0 : unmixedSeconds_ + elapsedSeconds;
  if (!wasStale && unmixedSeconds_ > staleSeconds) isStale_.store(true, std::memory_order_relaxed);
}

// The length of a fade follows the mix rate, but never changes in the middle of one.
void SpeakerPair::updateFadeLength() {
  if (crossfadedBlocks_ == fadeBlocks_ && fadedOutBlocks_ == 0)
    crossfadedBlocks_ = fadeBlocks_ = wantedFadeBlocks_.load(std::memory_order_relaxed);
}

float SpeakerPair::fadeInGain(int block, int frame) const {
  return dsp::smoothstep((block + (frame + 0.5f) / kBlockFrames) / fadeBlocks_);
}

void SpeakerPair::fadeInFromDry(float dry) {
  isStale_.store(false, std::memory_order_relaxed);
  clearTails();
  updateFadeLength();
  wasSilent_ = false;
  crossfadedBlocks_ = current_ ? 0 : fadeBlocks_;
  ramp_.reset({dry, 0});
  levels_.reset(ramp_.value());
}

void SpeakerPair::process(const float* input, float* output, Levels levels) {
  const dsp::FlushDenormals flush;
  wasMixed_.store(true, std::memory_order_relaxed);
  if (isStale_.exchange(false, std::memory_order_relaxed)) clearTails();
  const bool wasQuiet = wasSilent_ && !outgoing_ && !(current_ && current_->isRinging());
  updateFadeLength();
  takePending();

  float peak = 0;
  for (int channel = 0; channel < kChannels; ++channel) {
    for (int i = 0; i < kBlockFrames; ++i) dry_[channel].samples[i] = input[kChannels * i + channel];
    peak = std::max(peak, dsp::signalKernels().sanitize(dry_[channel].samples, kMaxAmplitude));
  }
  wasSilent_ = peak == 0;
  convolve(wasSilent_);
  mix(output, levels, wasQuiet);
}

// A tail that stood still while its bus slept, or its effect was off, must not resume under the next sound.
void SpeakerPair::clearTails() {
  if (outgoing_) retireOutgoing();
  if (current_) current_->reset();
  crossfadedBlocks_ = fadeBlocks_;
  wasSilent_ = true;
}

void SpeakerPair::retireOutgoing() {
  retired_.try_enqueue(std::move(outgoing_));
  fadedOutBlocks_ = 0;
}

void SpeakerPair::takePending() {
  if (outgoing_ || crossfadedBlocks_ < fadeBlocks_ || !pending_.load(std::memory_order_relaxed)) return;
  outgoing_ = std::move(current_);
  current_.reset(pending_.exchange(nullptr, std::memory_order_acq_rel));
  // A sound that starts now has the new response from its first sample.
  if (!wasSilent_) crossfadedBlocks_ = 0;
}

void SpeakerPair::convolve(bool isSilent) {
  wet_ = {};
  const bool isCrossfading = crossfadedBlocks_ < fadeBlocks_;
  if (outgoing_) {
    scale(dry_, fadedInput_, [&](int i) { return isCrossfading ? 1 - fadeInGain(crossfadedBlocks_, i) : 0; });
    outgoing_->addTo(wet_, fadedInput_, isSilent || !isCrossfading);
    if (!isCrossfading && (fadedOutBlocks_ > 0 || pending_.load(std::memory_order_relaxed))) {
      scale(wet_, wet_, [&](int i) { return 1 - fadeInGain(fadedOutBlocks_, i); });
      ++fadedOutBlocks_;
    }
    if (!isCrossfading && (fadedOutBlocks_ == fadeBlocks_ || !outgoing_->isRinging())) retireOutgoing();
  }
  if (isCrossfading) {
    scale(dry_, fadedInput_, [&](int i) { return fadeInGain(crossfadedBlocks_, i); });
    ++crossfadedBlocks_;
  }
  if (current_) current_->addTo(wet_, isCrossfading ? fadedInput_ : dry_, isSilent);
}

void SpeakerPair::mix(float* output, Levels levels, bool wasQuiet) {
  if (wasQuiet) {
    ramp_.reset({levels.dry, levels.wet});
    levels_.reset(ramp_.value());
  }
  ramp_.setTarget({levels.dry, levels.wet}, fadeBlocks_);
  levels_.push(ramp_.step());
  for (int channel = 0; channel < kChannels; ++channel) {
    dsp::Block sum;
    dsp::signalKernels().addScaled(dry_[channel].samples, levels_.curve(0), sum.samples);
    dsp::signalKernels().addScaled(wet_[channel].samples, levels_.curve(1), sum.samples);
    for (int i = 0; i < kBlockFrames; ++i) output[kChannels * i + channel] = sum.samples[i];
  }
}

}  // namespace earshot::convolution
