// An impulse response at the mix rate, cut into partitions and transformed. Immutable, so convolvers share it.
#pragma once

#include <span>

#include "dsp/convolution/fft.h"

namespace earshot::convolution {

using Samples = std::span<const float>;

// A stretch of a response, in partitions of one size.
class Partitions {
 public:
  // An empty `right` is the same as `left`.
  Partitions(Samples left, Samples right, int segmentBlocks);

  const Fft& fft() const { return fft_; }
  int count() const { return count_; }
  // That piece of each partition's spectrum, from the earliest.
  const Bins* pieces(int channel, int piece) const {
    return &spectra_[spectra_[channel].empty() ? 0 : channel][piece * count_];
  }

 private:
  Fft fft_;
  int count_;
  std::vector<Bins> spectra_[kChannels];
};

// The head is in partitions of one block, so it adds no latency. The tail's partitions are long, and so few. The tail
// begins two of them into the response: the time to collect a segment of input, and the time to work on it.
struct Response {
  // An empty `right` is the same as `left`, and is otherwise as long. An empty `left` is no response.
  Response(Samples left, Samples right);

  int blocks;
  std::unique_ptr<const Partitions> head;
  std::unique_ptr<const Partitions> tail;
};

}  // namespace earshot::convolution
