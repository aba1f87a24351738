#include "dsp/convolution/partition_stage.h"

#include <algorithm>

namespace earshot::convolution {
namespace {

// A segment's work is three passes, each of one step for each block and channel.
enum Pass { kTransform, kMultiply, kRestore, kPasses };

// In transforms of a row. They decide only how evenly the work is spread.
constexpr float kColumnsCost = 0.15f;
constexpr float kProductCost = 0.075f;

constexpr int kInputSegments = 3;
constexpr int kOutputSegments = 2;

}  // namespace

Stage::Stage(const Partitions& partitions) : partitions_(partitions), blocks_(partitions.transform().blocks()) {
  for (Channel& channel : channels_) {
    channel.input.resize(kInputSegments * blocks_ * kBlockFrames);
    channel.output.resize(kOutputSegments * blocks_ * kBlockFrames);
    channel.history.resize(blocks_ * partitions.count());
    channel.pieces.resize(blocks_);
  }
}

void Stage::reset() {
  for (Channel& channel : channels_) {
    std::ranges::fill(channel.input, 0.0f);
    std::ranges::fill(channel.output, 0.0f);
  }
  block_ = remembered_ = 0;
}

float* Stage::segment(std::vector<float>& ring, int index) const {
  return &ring[static_cast<size_t>(index) * blocks_ * kBlockFrames % ring.size()];
}

void Stage::addTo(Stereo& output, const Stereo& input) {
  const int first = block_ * kBlockFrames;
  for (int i = 0; i < kChannels; ++i) {
    std::copy_n(input[i].samples, kBlockFrames, segment(channels_[i].input, turn_) + first);
  }
  const bool isPrompt = blocks_ == 1;
  if (isPrompt) beginSegment();
  if (remembered_ > 0) workUntil((block_ + 1.0f) / blocks_);
  for (int i = 0; i < kChannels; ++i) {
    const float* heard = segment(channels_[i].output, isPrompt ? turn_ : turn_ + 1) + first;
    for (int frame = 0; frame < kBlockFrames; ++frame) output[i].samples[frame] += heard[frame];
  }
  block_ = (block_ + 1) % blocks_;
  if (!isPrompt && block_ == 0) beginSegment();
}

void Stage::beginSegment() {
  const int count = partitions_.count();
  turn_ = (turn_ + 1) % (kInputSegments * kOutputSegments);
  newest_ = (newest_ + count - 1) % count;
  remembered_ = std::min(remembered_ + 1, count);
  nextStep_ = 0;
  spent_ = 0;
}

void Stage::workUntil(float share) {
  const int passSteps = kChannels * blocks_;
  const float costs[kPasses] = {1, kColumnsCost + kProductCost * remembered_, 1};
  const float due = share * passSteps * (costs[kTransform] + costs[kMultiply] + costs[kRestore]);
  // By the middle of a step, which also keeps rounding from leaving the last one undone.
  while (nextStep_ < kPasses * passSteps && spent_ + 0.5f * costs[nextStep_ / passSteps] < due) {
    spent_ += costs[nextStep_ / passSteps];
    runStep(nextStep_++);
  }
}

void Stage::runStep(int step) {
  Channel& channel = channels_[step % kChannels];
  const int index = step / kChannels % blocks_;
  const Transform& transform = partitions_.transform();
  switch (step / (kChannels * blocks_)) {
    case kTransform:
      return transform.transformRow(index, segment(channel.input, turn_ + 1), segment(channel.input, turn_ + 2),
                                    channel.pieces.data());
    case kMultiply:
      return multiply(step % kChannels, index);
    default:
      return transform.restoreRow(index, channel.pieces.data(), segment(channel.output, turn_));
  }
}

void Stage::multiply(int channel, int piece) {
  Bins& bins = channels_[channel].pieces[piece];
  Bins* history = &channels_[channel].history[piece * partitions_.count()];
  const Bins* response = partitions_.pieces(channel, piece);
  partitions_.transform().finishPiece(bins);
  history[newest_] = bins;
  bins = {};
  const int beforeWrap = std::min(remembered_, partitions_.count() - newest_);
  kernels().addProducts(history + newest_, response, beforeWrap, bins);
  kernels().addProducts(history, response + beforeWrap, remembered_ - beforeWrap, bins);
  partitions_.transform().restorePiece(bins);
}

}  // namespace earshot::convolution
