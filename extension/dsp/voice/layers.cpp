// Mixes and fades the layers of a sound.
#include "dsp/voice/layers.h"

#include <algorithm>
#include <cmath>

#include "dsp/primitives/smoothing.h"

namespace earshot::dsp {

void Layers::Fader::setTarget(float target, double frames) {
  if (!std::isfinite(target)) return;
  perFrame_.store(frames > 1 ? static_cast<float>(1 / frames) : 1, std::memory_order_relaxed);
  target_.store(target, std::memory_order_relaxed);
}

int Layers::Fader::advance(float* values, int frames) {
  const float from = value(), target = target_.load(std::memory_order_relaxed);
  const float perFrame = perFrame_.load(std::memory_order_relaxed);
  for (int i = 0; i < frames; ++i) {
    const float reach = perFrame * (i + 1);
    values[i] = std::clamp(target, from - reach, from + reach);
  }
  if (frames > 0) value_.store(values[frames - 1], std::memory_order_relaxed);
  return target == 0 ? static_cast<int>(std::find(values, values + frames, 0.0f) - values) : frames;
}

void Layers::add(std::unique_ptr<Sound> sound, double atFrames, float gain, float pitch) {
  if (!(std::isfinite(atFrames + gain + pitch) && pitch > 0)) throw std::invalid_argument("a layer is not finite");
  layers_.emplace_back(std::move(sound), atFrames, gain, pitch);
}

int Layers::mix(Layer& layer, float* left, float* right, int frames, float pitch) {
  Block gains;
  layer.gain.advance(gains.samples, frames);
  const int first = static_cast<int>(std::clamp<double>(std::round(layer.framesToWait / pitch), 0, frames));
  layer.framesToWait = first < frames ? 0 : layer.framesToWait - frames * static_cast<double>(pitch);
  if (first == frames) return frames;
  Stereo own;
  const int count = layer.sound->readStereo(own[0].samples, own[1].samples, frames - first, pitch * layer.pitch);
  for (int i = 0; i < count; ++i) {
    left[first + i] += gains.samples[first + i] * own[0].samples[i];
    right[first + i] += gains.samples[first + i] * own[1].samples[i];
  }
  layer.hasEnded = first + count < frames;
  return first + count;
}

int Layers::read(float* left, float* right, int frames, float pitch) {
  std::fill_n(left, frames, 0.0f);
  std::fill_n(right, frames, 0.0f);
  Block fade;
  const int running = fade_.advance(fade.samples, frames);
  int end = 0;
  for (Layer& layer : layers_) {
    if (!layer.hasEnded) end = std::max(end, mix(layer, left, right, running, pitch));
  }
  for (int i = 0; i < running; ++i) {
    const float gain = smoothstep(fade.samples[i]);
    left[i] *= gain;
    right[i] *= gain;
  }
  return end < running ? end : frames;
}

std::unique_ptr<Sound> Layers::soundOf(std::shared_ptr<Layers> layers) {
  struct Mixed final : StereoSound {
    explicit Mixed(std::shared_ptr<Layers> shared) : source(std::move(shared)) {}
    int readStereo(float* left, float* right, int frames, float pitch) override {
      return source->read(left, right, frames, pitch);
    }
    std::shared_ptr<Layers> source;
  };
  return std::make_unique<Mixed>(std::move(layers));
}

}  // namespace earshot::dsp
