// A short history of one signal, for FIR filters and look-ahead.
#pragma once

#include <algorithm>
#include <span>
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
  // Takes the next block, and puts the one from as far back as the history reaches in its place.
  void delay(Block& signal) {
    std::copy_n(signal.samples, kBlockFrames, advance());
    std::copy_n(samples_.begin(), kBlockFrames, signal.samples);
  }
  void reset() { std::fill(samples_.begin(), samples_.end(), 0.0f); }

 private:
  int pastFrames_;
  std::vector<float> samples_;
};

// The same for a signal of each voice, which keeps only its past. `scratch` has room for that and a block, and is
// shared, so that it stays in the cache. Returns where the block is in it.
inline const float* continuePast(std::span<float> past, std::span<const float> block, float* scratch) {
  std::ranges::copy(block, std::ranges::copy(past, scratch).out);
  std::copy_n(scratch + block.size(), past.size(), past.begin());
  return scratch + past.size();
}

}  // namespace earshot::dsp
