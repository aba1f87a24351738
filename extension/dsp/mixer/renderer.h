// The renderer's whole interface: sounds and tap tables in, blocks out. Each member names its thread.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "core/script_call.h"

namespace earshot::dsp {

inline constexpr int kBlockFrames = 512;
inline constexpr int kMaxBuses = 64;
inline constexpr int kMaxVoices = 1024;
// In Godot's order: front, centre and LFE, rear, side.
inline constexpr int kSpeakerPairs = 4;

// Where a voice's dry sound comes from.
class Sound {
 public:
  virtual ~Sound() = default;
  // Audio thread. Writes up to `frames` mono samples; returning fewer ends the sound.
  virtual int read(float* samples, int frames, float pitch) = 0;
  virtual int readStereo(float* left, float* right, int frames, float pitch) {
    const int count = read(left, frames, pitch);
    std::copy_n(left, std::max(count, 0), right);
    return count;
  }
};

// One that defines `readStereo` instead.
class StereoSound : public Sound {
 public:
  int read(float* samples, int frames, float pitch) final {
    float right[kBlockFrames];
    const int count = readStereo(samples, right, frames, pitch);
    for (int i = 0; i < count; ++i) samples[i] = 0.5f * (samples[i] + right[i]);
    return count;
  }
};

// One sound on its way to the listener. It lives on after the sound ends, until its last tap has played.
class Voice : public Shared {
 public:
  // One thread at a time. The newest table wins. Throws on a wrong layout version or length.
  virtual void publish(std::span<const double> tapTable) = 0;

  // Main thread. Volume is an amplitude and ramps all taps alike; pause and stop fade the dry sound only.
  virtual void setVolume(float volume) = 0;
  virtual void setPitch(float pitch) = 0;
  virtual void setPaused(bool paused) = 0;
  virtual void stop() = 0;
  // Crossfades. What it has already given to a reverb stays on that bus. One that is not open is ignored.
  virtual void setBus(int bus) = 0;

  enum class State { playing, echoing, done };
  // Any thread.
  virtual State state() const = 0;
  // Samples that are not finite are played as silence.
  virtual bool hadBadSamples() const = 0;
};

struct VoiceStart {
  std::unique_ptr<Sound> sound;
  // In force from the first sample, with no fade.
  std::span<const double> tapTable;
  int bus = 0;
  float volume = 1;
  float pitch = 1;
  // Sizes the delay line. Longer delays are held at this.
  double maxDelaySeconds = 1;
  // Where this is more, the line grows up to it as the tables' delays do.
  double grownDelaySeconds = 0;
  // Besides its taps, it goes as it is to the front left and right.
  bool isFlat = false;
  bool isPaused = false;
  // As after a pause, for a sound that is taken up in its middle.
  bool fadesIn = false;
};

struct BusSettings {
  float gain = 1;
  // Fades it out, and then holds its voices and tails where they are.
  bool isPaused = false;
  // 0 for none.
  float lowPassHz = 0;
};

struct MixBudget {
  // Over all voices. The faintest taps are folded into their tails, and the faintest HRIRs give way to ambisonics.
  int taps = INT32_MAX, hrirs = INT32_MAX;
  // The share of a block's length that rendering it may take. With 0 there is no governor, and the output repeats.
  float timeShare = 0;
};

struct ListenerSettings {
  // The head's right, up and back axes in the world.
  float axes[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  // A layout::OutputMode.
  int outputMode = 0;
  bool protection = true;
};

class Renderer {
 public:
  virtual ~Renderer() = default;

  // `hrtf` is the packed set that analysis/hrtf/pack.ts writes; it is not kept.
  static std::shared_ptr<Renderer> create(int sampleRate, std::span<const uint8_t> hrtf);

  // Main thread. A bus has its own reverb and output; it is opened once, before its first voice.
  virtual void openBus(int bus) = 0;
  // Main thread. For a bus that is open.
  virtual void setBus(int bus, const BusSettings& settings) = 0;
  // Main thread. Throws when kMaxVoices are sounding.
  virtual std::shared_ptr<Voice> play(VoiceStart start) = 0;
  // Main thread.
  virtual void setListener(const ListenerSettings& listener) = 0;
  // Any thread.
  virtual void setBudget(const MixBudget& budget) = 0;
  // Any thread. Writes a layout::AudioLoad.
  virtual void reportLoad(std::span<double> load) const = 0;
  // Main thread. Fades out what the reverbs hold.
  virtual void cutTails() = 0;
  // Main thread. Frees what the audio thread has finished with, each voice's Sound included.
  virtual void collect() = 0;

  // Any thread. What the filters add to every delay, in every output mode.
  virtual int latencyFrames() const = 0;

  // Audio thread. Renders the next block of every bus, since protection acts on their sum.
  virtual void renderBlock() = 0;
  // Audio thread. That block's kBlockFrames interleaved stereo frames; silence for a bus that is not open.
  virtual const float* output(int bus, int pair = 0) const = 0;
};

}  // namespace earshot::dsp
