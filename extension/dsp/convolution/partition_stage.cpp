// Schedules the steps of a partitioned convolution evenly over the blocks of a segment.
#include "dsp/convolution/partition_stage.h"

#include <algorithm>

namespace earshot::convolution {
namespace {

// A segment's work is three passes, each of one step for each block and channel.
enum Pass { kTransform, kMultiply, kRestore, kPasses };

// The costs of a piece's column transforms and of one product, in units of one row's transform. Chosen by hand. They
// decide only how evenly the work is spread: the benchmark's heaviest block takes about 1.1 times the mean.
constexpr float kColumnsCost = 0.15f;
constexpr float kProductCost = 0.075f;

constexpr int kInputSegments = 3;
constexpr int kOutputSegments = 2;

}  // namespace

PartitionStage::PartitionStage(const Partitions& partitions)
    : partitions_(partitions), blocks_(partitions.fft().blocks()) {
  for (Channel& channel : channels_) {
    channel.input.resize(kInputSegments * blocks_ * kBlockFrames);
    channel.output.resize(kOutputSegments * blocks_ * kBlockFrames);
    channel.history.resize(blocks_ * partitions.count());
    channel.pieces.resize(blocks_);
  }
}

void PartitionStage::reset() {
  for (Channel& channel : channels_) {
    std::ranges::fill(channel.input, 0.0f);
    std::ranges::fill(channel.output, 0.0f);
  }
  block_ = historyCount_ = 0;
}

float* PartitionStage::segment(std::vector<float>& ring, int index) const {
  return &ring[static_cast<size_t>(index) * blocks_ * kBlockFrames % ring.size()];
}

void PartitionStage::addTo(Stereo& output, const Stereo& input) {
  const int first = block_ * kBlockFrames;
  for (int i = 0; i < kChannels; ++i) {
    std::copy_n(input[i].samples, kBlockFrames, segment(channels_[i].input, segmentIndex_) + first);
  }
  const bool isImmediate = blocks_ == 1;
  if (isImmediate) beginSegment();
  if (historyCount_ > 0) workUntil((block_ + 1.0f) / blocks_);
  for (int i = 0; i < kChannels; ++i) {
    const float* ready = segment(channels_[i].output, isImmediate ? segmentIndex_ : segmentIndex_ + 1) + first;
    for (int frame = 0; frame < kBlockFrames; ++frame) output[i].samples[frame] += ready[frame];
  }
  block_ = (block_ + 1) % blocks_;
  if (!isImmediate && block_ == 0) beginSegment();
}

void PartitionStage::beginSegment() {
  const int count = partitions_.count();
  segmentIndex_ = (segmentIndex_ + 1) % (kInputSegments * kOutputSegments);
  newest_ = (newest_ + count - 1) % count;
  historyCount_ = std::min(historyCount_ + 1, count);
  nextStep_ = 0;
  spentCost_ = 0;
}

void PartitionStage::workUntil(float share) {
  const int passSteps = kChannels * blocks_;
  const float costs[kPasses] = {1, kColumnsCost + kProductCost * historyCount_, 1};
  const float dueCost = share * passSteps * (costs[kTransform] + costs[kMultiply] + costs[kRestore]);
  // By the middle of a step, which also keeps rounding from leaving the last one undone.
  while (nextStep_ < kPasses * passSteps && spentCost_ + 0.5f * costs[nextStep_ / passSteps] < dueCost) {
    spentCost_ += costs[nextStep_ / passSteps];
    runStep(nextStep_++);
  }
}

void PartitionStage::runStep(int step) {
  Channel& channel = channels_[step % kChannels];
  const int index = step / kChannels % blocks_;
  const Fft& fft = partitions_.fft();
  switch (step / (kChannels * blocks_)) {
    case kTransform:
      return fft.transformRow(index, segment(channel.input, segmentIndex_ + 1),
                              segment(channel.input, segmentIndex_ + 2), channel.pieces.data());
    case kMultiply:
      return multiply(step % kChannels, index);
    default:
      return fft.restoreRow(index, channel.pieces.data(), segment(channel.output, segmentIndex_));
  }
}

void PartitionStage::multiply(int channel, int piece) {
  Bins& bins = channels_[channel].pieces[piece];
  Bins* history = &channels_[channel].history[piece * partitions_.count()];
  const Bins* response = partitions_.pieces(channel, piece);
  partitions_.fft().finishPiece(bins);
  history[newest_] = bins;
  bins = {};
  const int beforeWrap = std::min(historyCount_, partitions_.count() - newest_);
  kernels().addProducts(history + newest_, response, beforeWrap, bins);
  kernels().addProducts(history, response + beforeWrap, historyCount_ - beforeWrap, bins);
  partitions_.fft().restorePiece(bins);
}

}  // namespace earshot::convolution
