// Convolves a stereo signal with one set of partitions, by overlap-save on a delay line of spectra.
#pragma once

#include "dsp/convolution/response.h"
#include "dsp/primitives/block.h"

namespace earshot::convolution {

using dsp::Stereo;

// With partitions of one block it has no latency. With longer ones its output is two segments late, and it does an even
// share of a segment's work in each block.
class PartitionStage {
 public:
  explicit PartitionStage(const Partitions& partitions);

  // Audio thread.
  void addTo(Stereo& output, const Stereo& input);
  void reset();

 private:
  struct Channel {
    // Three segments: two being transformed, and one being filled.
    std::vector<float> input;
    // Two segments: one being played, and one being computed.
    std::vector<float> output;
    // For each piece, a ring of its past spectra in which later means older.
    std::vector<Bins> history;
    std::vector<Bins> pieces;
  };

  void beginSegment();
  void workUntil(float share);
  void runStep(int step);
  void multiply(int channel, int piece);
  float* segment(std::vector<float>& ring, int index) const;

  const Partitions& partitions_;
  const int blocks_;
  Channel channels_[kChannels];
  // Counts segments, modulo the lengths of both rings.
  int segmentIndex_ = 0;
  int block_ = 0;
  int newest_ = 0;
  // How many past spectra are valid. Older ones are from before a reset and are never read, so it need not clear them.
  int historyCount_ = 0;
  int nextStep_ = 0;
  float spentCost_ = 0;
};

}  // namespace earshot::convolution
