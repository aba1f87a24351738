// A Fourier transform of two segments of real samples, each `blocks` long, cut into steps of one block's size so that
// a long one can be spread over many blocks. Its only use is to convolve, so the order of its bins does not matter.
//
// The segments are the real and imaginary parts of one signal, twisted by a quarter turn over its length. A product of
// such spectra is a convolution that wraps round into the older segment only, and no bin is special.
// The signal is then read as `blocks` interleaved rows: first each row is transformed, and then the columns.
#pragma once

#include <memory>
#include <vector>

#include "dsp/convolution/kernels.h"

namespace earshot::convolution {

// More would leave a piece with fewer columns than a vector has lanes.
inline constexpr int kMaxSegmentBlocks = 64;

// Immutable: any thread.
class Transform {
 public:
  // A power of two.
  explicit Transform(int blocks);
  ~Transform();

  int blocks() const { return blocks_; }

  // A spectrum is `blocks` pieces. Each row writes a part of every piece.
  void transformRow(int row, const float* older, const float* newer, Bins* pieces) const;
  void finishPiece(Bins& piece) const { kernels().transformColumns(piece, blocks_, roots_.data()); }

  // The way back, to the newer segment times its length.
  void restorePiece(Bins& piece) const { kernels().restoreColumns(piece, blocks_, roots_.data()); }
  void restoreRow(int row, const Bins* pieces, float* newer) const;

 private:
  struct RowPlans;

  int blocks_;
  std::unique_ptr<const RowPlans> plans_;
  std::vector<Complex> twist_;
  // For each row and column.
  std::vector<Complex> turns_;
  std::vector<Complex> roots_;
};

}  // namespace earshot::convolution
