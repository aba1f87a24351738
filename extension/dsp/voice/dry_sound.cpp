// Reads one block of a Sound, cleans it and fades it.
#include "dsp/voice/dry_sound.h"

#include "dsp/primitives/amplitude.h"
#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {
namespace {

// Chosen by hand. Shorter clicks in the bass, and longer makes a pause or a stop late.
constexpr double kFadeSeconds = 0.03;

}  // namespace

DrySound::DrySound(Sound& sound, int sampleRate, bool fadesIn)
    : sound_(sound),
      fadeBlocks_(static_cast<int>(std::ceil(kFadeSeconds * sampleRate / kBlockFrames))),
      level_(fadesIn ? 0 : -1) {}

void DrySound::fade(float* samples, int step) const {
  for (int i = 0; i < kBlockFrames; ++i)
    samples[i] *= smoothstep((level_ + step * static_cast<float>(i) / kBlockFrames) / fadeBlocks_);
}

bool DrySound::apply(const Transport& transport, float* samples) { return fill(transport, {&samples, 1}); }

bool DrySound::apply(const Transport& transport, Stereo& ears) {
  return fill(transport, std::array{ears[0].samples, ears[1].samples});
}

bool DrySound::fill(const Transport& transport, std::span<float* const> channels) {
  const bool isRunning = !transport.isPaused && !transport.isStopped;
  const int wantedLevel = isRunning ? fadeBlocks_ : 0;
  if (level_ < 0) level_ = wantedLevel;
  int frames = 0;
  if (!hasEnded_ && (level_ > 0 || isRunning)) {
    frames = channels.size() == 1 ? sound_.read(channels[0], kBlockFrames, transport.pitch)
                                  : sound_.readStereo(channels[0], channels[1], kBlockFrames, transport.pitch);
    hasEnded_ = frames < kBlockFrames;
    frames = std::clamp(frames, 0, kBlockFrames);
  }
  const int step = (wantedLevel > level_) - (wantedLevel < level_);
  float peak = 0;
  for (float* samples : channels) {
    std::fill(samples + frames, samples + kBlockFrames, 0.0f);
    int badSamples = 0;
    for (int i = 0; i < kBlockFrames; ++i) badSamples += !(std::abs(samples[i]) < INFINITY);
    hadBadSamples_ |= badSamples > 0;
    peak = std::max(peak, signalKernels().sanitize(samples, kMaxAmplitude));
    if (step != 0) fade(samples, step);
  }
  level_ += step;
  if (transport.isStopped && level_ == 0) hasEnded_ = true;
  return peak > 0;
}

}  // namespace earshot::dsp
