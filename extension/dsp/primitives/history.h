// A short history of one signal, for FIR filters and look-ahead.
#pragma once

#include <algorithm>
#include <vector>

#include "dsp/primitives/block.h"

namespace earshot::dsp {

// Holds the current block, with the past samples directly before it in memory.
class History {
 public:
  explicit History(int pastFrames = 0) : pastFrames_(pastFrames), samples_(pastFrames + kBlockFrames) {}

  // Turns the present block into the past, and returns the next to be filled.
  float* advance() {
    std::copy(samples_.begin() + kBlockFrames, samples_.end(), samples_.begin());
    return samples_.data() + pastFrames_;
  }
  const float* block() const { return samples_.data() + pastFrames_; }
  void reset() { std::fill(samples_.begin(), samples_.end(), 0.0f); }

 private:
  int pastFrames_;
  std::vector<float> samples_;
};

}  // namespace earshot::dsp
