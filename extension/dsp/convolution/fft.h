// An FFT for convolution, cut into steps of one block's size so that a long one can be spread over many blocks.
//
// It transforms two segments of real samples, each `blocks` long. They are the real and imaginary parts of one signal,
// whose phase is rotated by a quarter turn over its length (the twist). A product of such spectra is a convolution that
// wraps round into the older segment only, and no bin is special. The order of the bins does not matter.
//
// The signal is read as `blocks` interleaved rows: first each row is transformed, and then the columns.
#pragma once

#include <memory>
#include <vector>

#include "dsp/convolution/kernels.h"

namespace earshot::convolution {

// More would leave a piece with fewer columns than a vector has lanes.
inline constexpr int kMaxSegmentBlocks = 64;

// Immutable: any thread.
class Fft {
 public:
  // A power of two.
  explicit Fft(int blocks);
  ~Fft();

  int blocks() const { return blocks_; }

  // A spectrum is `blocks` pieces. Each row writes a part of every piece.
  void transformRow(int row, const float* older, const float* newer, Bins* pieces) const;
  void finishPiece(Bins& piece) const { kernels().transformColumns(piece, blocks_, roots_.data()); }

  // The inverse transform. It gives the newer segment, times its length.
  void restorePiece(Bins& piece) const { kernels().restoreColumns(piece, blocks_, roots_.data()); }
  void restoreRow(int row, const Bins* pieces, float* newer) const;

 private:
  struct RowPlans;

  int blocks_;
  std::unique_ptr<const RowPlans> plans_;
  std::vector<Complex> twist_;
  // For each row and column.
  std::vector<Complex> twiddles_;
  std::vector<Complex> roots_;
};

}  // namespace earshot::convolution
