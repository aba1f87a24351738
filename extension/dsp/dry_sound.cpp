#include "dsp/dry_sound.h"

#include "dsp/tap_table.h"

namespace earshot::dsp {
namespace {

constexpr double kFadeSeconds = 0.03;

}  // namespace

DrySound::DrySound(Sound& sound, int sampleRate)
    : sound_(sound), fadeBlocks_(static_cast<int>(std::ceil(kFadeSeconds * sampleRate / kBlockFrames))) {}

void DrySound::fade(float* samples, int step) {
  for (int i = 0; i < kBlockFrames; ++i) {
    const float u = (level_ + step * static_cast<float>(i) / kBlockFrames) / fadeBlocks_;
    samples[i] *= u * u * (3 - 2 * u);
  }
  level_ += step;
}

bool DrySound::apply(const Transport& transport, float* samples) {
  const int wantedLevel = transport.isPaused || transport.isStopped ? 0 : fadeBlocks_;
  if (level_ < 0) level_ = wantedLevel;
  int frames = 0;
  if (!hasEnded_ && (level_ > 0 || wantedLevel > 0)) {
    frames = std::clamp(sound_.read(samples, kBlockFrames, transport.pitch), 0, kBlockFrames);
    hasEnded_ = frames < kBlockFrames;
  }
  std::fill(samples + frames, samples + kBlockFrames, 0.0f);
  int badSamples = 0;
  for (int i = 0; i < kBlockFrames; ++i) badSamples += !(std::abs(samples[i]) < INFINITY);
  hadBadSamples_ |= badSamples > 0;
  const float peak = signalKernels().sanitize(samples, kMaxAmplitude);
  if (level_ != wantedLevel) fade(samples, wantedLevel > level_ ? 1 : -1);
  if (transport.isStopped && level_ == 0) hasEnded_ = true;
  return peak > 0;
}

}  // namespace earshot::dsp
