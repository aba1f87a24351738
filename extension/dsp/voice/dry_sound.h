// A voice's dry signal: its Sound, cleaned of bad samples, with the fades of pause, stop and mute.
#pragma once

#include <memory>

#include "dsp/primitives/block.h"

namespace earshot::dsp {

struct Transport {
  float pitch = 1;
  bool isPaused = false;
  bool isStopped = false;
};

class DrySound {
 public:
  DrySound(Sound& sound, int sampleRate, bool fadesIn);

  // Fills one block. Returns false when it is all silence.
  bool apply(const Transport& transport, float* samples);
  // The same in stereo.
  bool apply(const Transport& transport, Stereo& ears);
  bool hasEnded() const { return hasEnded_; }
  bool hadBadSamples() const { return hadBadSamples_; }

 private:
  bool fill(const Transport& transport, std::span<float* const> channels);
  void fade(float* samples, int step) const;

  Sound& sound_;
  int fadeBlocks_;
  // From 0, silent, to `fadeBlocks_`. Negative before the first block of a sound that starts with no fade.
  int level_;
  bool hasEnded_ = false;
  bool hadBadSamples_ = false;
};

}  // namespace earshot::dsp
