// A voice's Sound, made safe to mix, with the fades of pause and stop.
#pragma once

#include <memory>

#include "dsp/block.h"

namespace earshot::dsp {

struct Transport {
  float pitch = 1;
  bool isPaused = false;
  bool isStopped = false;
};

class DrySound {
 public:
  DrySound(Sound& sound, int sampleRate);

  // Fills one block. Returns false when it is all silence.
  bool apply(const Transport& transport, float* samples);
  bool hasEnded() const { return hasEnded_; }
  bool hadBadSamples() const { return hadBadSamples_; }

 private:
  void fade(float* samples, int step);

  Sound& sound_;
  int fadeBlocks_;
  // From 0, silent, to `fadeBlocks_`. Negative before the first block.
  int level_ = -1;
  bool hasEnded_ = false;
  bool hadBadSamples_ = false;
};

}  // namespace earshot::dsp
