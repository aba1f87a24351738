// The renderer's whole interface: dry sounds and tap tables go in, and blocks of audio come out.
//
// per voice                                   per bus                                        all buses
// sound ─▶ delay line ─┬─ taps ─────────────▶ field ─▶ head rotation ─▶ decoder ─┬▶ band ──▶ protection
//                      ├─ history ─▶ feeds ─▶ reverb ──┘                         │  filters
//                      └─ taps with an HRIR of their own ────────────────────────┘
//
// Each member names its thread. The audio thread takes no lock and allocates nothing. On one instruction set, and with
// no time budget, the same calls give the same samples.
#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "constants.h"
#include "core/script_call.h"
#include "layouts.h"

namespace earshot::dsp {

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

// A Sound that defines `readStereo` instead. Its mono signal is the mean of both channels.
class StereoSound : public Sound {
 public:
  int read(float* samples, int frames, float pitch) final {
    float right[kBlockFrames];
    const int count = readStereo(samples, right, frames, pitch);
    for (int i = 0; i < count; ++i) samples[i] = 0.5f * (samples[i] + right[i]);
    return count;
  }
};

// One sound on its way to the listener. It lives on after the sound ends, until its last tap and its tail have played.
class Voice : public Shared {
 public:
  // One thread at a time. The newest table wins. Throws on a wrong layout version or length.
  virtual void publish(std::span<const double> tapTable) = 0;

  // Main thread. Volume is an amplitude and ramps all taps alike; pause and stop fade the dry sound only.
  virtual void setVolume(float volume) = 0;
  virtual void setPitch(float pitch) = 0;
  virtual void setPaused(bool paused) = 0;
  virtual void stop() = 0;
  // Crossfades, tail and all. A bus that is not open is ignored.
  virtual void setBus(int bus) = 0;

  // `ringingOut`: the dry sound has ended, but delayed taps are still playing it. `reverberating`: only its
  // tail is left, and only the envelope of a table counts.
  enum class State {
    playing = layout::VoiceState::playing,
    ringingOut = layout::VoiceState::ringingOut,
    reverberating = layout::VoiceState::reverberating,
    done = layout::VoiceState::done
  };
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
  // If this is more, the delay line grows up to it as the tables' delays do. A second takes 384 kB at 48 kHz.
  double grownDelaySeconds = 0;
  // Besides its taps, the dry sound goes straight to the front left and right speakers.
  bool isFlat = false;
  bool isPaused = false;
  // Fades in as after a pause. For a sound that starts in its middle.
  bool fadesIn = false;
  // It keeps a late reverb of its own in a crowd, while only a few do.
  bool isProminent = false;
};

struct BusSettings {
  float gain = 1;
  // Fades it out, and then holds its voices and tails where they are.
  bool isPaused = false;
  // 0 for none.
  float lowPassHz = 0;
};

struct MixBudget {
  // Over all voices. Beyond these, the faintest taps are culled and their energy goes to the reverb, and the faintest
  // taps with an HRIR are rendered through ambisonics instead.
  int taps = INT32_MAX, hrirs = INT32_MAX;
  // The share of a block's length that rendering it may take. With 0 there is no governor, and the output is
  // deterministic.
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
  // Main thread. Throws when kMaxVoices are sounding, not counting those that only reverberate.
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
  // Any thread. It changes after a voice's state has, or its `hadBadSamples`, so the voices need no polling until then.
  virtual int stateChangeCount() const = 0;

  // Any thread. What the filters add to every delay, in every output mode.
  virtual int latencyFrames() const = 0;

  // Audio thread. Renders the next block of every bus, since protection acts on their sum.
  virtual void renderBlock() = 0;
  // Audio thread. That block's kBlockFrames interleaved stereo frames; silence for a bus that is not open.
  virtual const float* output(int bus, int pair = 0) const = 0;
};

}  // namespace earshot::dsp
