// The reduced rate at which the taps' low band is read and mixed.
#pragma once

#include "dsp/primitives/block.h"

namespace earshot::dsp {

struct LowRate {
  // Twenty times the band's edge, so that short filters change the rate cleanly. Lower saves next to nothing.
  static constexpr int kMinRateHz = 5000;
  // A block then has 32 frames, which fill two of the widest vectors.
  static constexpr int kMaxHalvings = 4;

  explicit LowRate(int sampleRate) {
    while (halvings < kMaxHalvings && sampleRate >> (halvings + 1) >= kMinRateHz) ++halvings;
  }

  int factor() const { return 1 << halvings; }
  int blockFrames() const { return kBlockFrames >> halvings; }

  int halvings = 0;
};

}  // namespace earshot::dsp
