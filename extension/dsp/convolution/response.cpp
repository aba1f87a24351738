// Splits an impulse response into a head and a tail, and transforms their partitions.
#include "dsp/convolution/response.h"

#include <algorithm>

namespace earshot::convolution {
namespace {

// Up to this length, a tail's transforms cost more than its fewer partitions save. Chosen by hand: it affects only
// time.
constexpr int kMaxHeadOnlyBlocks = 64;

int wholeParts(size_t frames, int partFrames) { return static_cast<int>((frames + partFrames - 1) / partFrames); }

// A block multiplies by 2·size partitions of the head and about blocks/size of the tail.
int tailSegmentBlocks(int blocks) {
  int size = 1;
  while (size < kMaxSegmentBlocks && 4 * size * size < blocks) size *= 2;
  return size;
}

std::vector<Bins> spectraOf(Samples samples, const Fft& fft, int count) {
  const int blocks = fft.blocks();
  const size_t frames = blocks * kBlockFrames;
  const std::vector<float> silence(frames);
  std::vector<float> segment(frames);
  std::vector<Bins> pieces(blocks), spectra(blocks * count);
  for (int partition = 0; partition < count; ++partition) {
    const Samples rest = samples.subspan(partition * frames);
    for (size_t i = 0; i < frames; ++i) segment[i] = i < rest.size() ? rest[i] / frames : 0;
    for (int row = 0; row < blocks; ++row) fft.transformRow(row, segment.data(), silence.data(), pieces.data());
    for (int piece = 0; piece < blocks; ++piece) {
      fft.finishPiece(pieces[piece]);
      spectra[piece * count + partition] = pieces[piece];
    }
  }
  return spectra;
}

}  // namespace

Partitions::Partitions(Samples left, Samples right, int segmentBlocks)
    : fft_(segmentBlocks), count_(wholeParts(left.size(), segmentBlocks * kBlockFrames)) {
  spectra_[0] = spectraOf(left, fft_, count_);
  if (!right.empty()) spectra_[1] = spectraOf(right, fft_, count_);
}

Response::Response(Samples left, Samples right) : blocks(wholeParts(left.size(), kBlockFrames)) {
  if (blocks == 0) return;
  if (blocks <= kMaxHeadOnlyBlocks) {
    head = std::make_unique<Partitions>(left, right, 1);
    return;
  }
  const int segmentBlocks = tailSegmentBlocks(blocks);
  const size_t headFrames = 2 * segmentBlocks * kBlockFrames;
  const size_t rightHeadFrames = std::min(headFrames, right.size());
  head = std::make_unique<Partitions>(left.first(headFrames), right.first(rightHeadFrames), 1);
  tail = std::make_unique<Partitions>(left.subspan(headFrames), right.subspan(rightHeadFrames), segmentBlocks);
}

}  // namespace earshot::convolution
