// Convolves one stereo signal with one impulse response. It is made and freed off the audio thread.
#pragma once

#include "dsp/convolution/partition_stage.h"

namespace earshot::convolution {

class Convolver {
 public:
  explicit Convolver(std::shared_ptr<const Response> response) : response_(std::move(response)) {
    for (const auto* partitions : {response_->head.get(), response_->tail.get()}) {
      if (partitions) stages_.emplace_back(*partitions);
    }
  }

  // Audio thread. Once its tail has run out, silence costs nothing.
  void addTo(Stereo& output, const Stereo& input, bool isSilent) {
    if (!isSilent) blocksLeft_ = response_->blocks + 1;
    if (!isRinging()) return;
    for (PartitionStage& stage : stages_) stage.addTo(output, input);
    if (--blocksLeft_ == 0) reset();
  }

  bool isRinging() const { return blocksLeft_ > 0; }

  void reset() {
    blocksLeft_ = 0;
    for (PartitionStage& stage : stages_) stage.reset();
  }

 private:
  std::shared_ptr<const Response> response_;
  std::vector<PartitionStage> stages_;
  int blocksLeft_ = 0;
};

}  // namespace earshot::convolution
