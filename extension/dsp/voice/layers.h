// Several sounds played as one, each with its own start time, gain and pitch, under one common fade.
#pragma once

#include <atomic>
#include <deque>

#include "dsp/primitives/block.h"

namespace earshot::dsp {

class Layers final : public Shared {
 public:
  // `level` is where the fade starts, from 0 to 1.
  explicit Layers(float level) : fade_(level) {}

  // Before it plays. `atFrames` counts at a pitch of 1, so the whole slows down together.
  void add(std::unique_ptr<Sound> sound, double atFrames, float gain, float pitch);

  // Main thread. `frames` is the time for a change of 1.
  void setLayerGain(size_t layer, float gain, double frames) { layers_.at(layer).gain.setTarget(gain, frames); }
  // Main thread. While the fade rests at 0, every layer keeps its place.
  void setFade(float level, double frames) { fade_.setTarget(level, frames); }
  // Any thread.
  float fadeLevel() const { return fade_.value(); }

  // What a voice plays. Only one may be read at a time.
  static std::unique_ptr<Sound> soundOf(std::shared_ptr<Layers> layers);

 private:
  // A linear fade. The main thread sets its target, and the audio thread moves it.
  class Fader {
   public:
    explicit Fader(float value) : value_(value), target_(value) {}
    void setTarget(float target, double frames);
    float value() const { return value_.load(std::memory_order_relaxed); }
    // Writes a value for each frame. Returns how many come before it rests at 0.
    int advance(float* values, int frames);

   private:
    std::atomic<float> value_;
    std::atomic<float> target_;
    std::atomic<float> perFrame_ = 1;
  };

  struct Layer {
    Layer(std::unique_ptr<Sound> played, double frames, float level, float rate)
        : sound(std::move(played)), framesToWait(frames), gain(level), pitch(rate) {}
    std::unique_ptr<Sound> sound;
    double framesToWait;
    Fader gain;
    float pitch;
    bool hasEnded = false;
  };

  int read(float* left, float* right, int frames, float pitch);
  // Returns the frame at which it ends, or `frames`.
  static int mix(Layer& layer, float* left, float* right, int frames, float pitch);

  std::deque<Layer> layers_;
  Fader fade_;
};

}  // namespace earshot::dsp
