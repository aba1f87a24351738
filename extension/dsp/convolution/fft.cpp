// Transforms the rows of the FFT with KISS FFT, and applies the twiddle factors.
#include "dsp/convolution/fft.h"

#include <kissfft/kissfft.hh>
#include <numbers>

namespace earshot::convolution {
namespace {

Complex phasor(double turns) { return Complex(std::polar(1.0, 2 * std::numbers::pi * turns)); }

}  // namespace

// For a power of two, KISS FFT neither allocates nor changes its plan.
struct Fft::RowPlans {
  kissfft<float> forward{kBlockFrames, false};
  kissfft<float> inverse{kBlockFrames, true};
};

Fft::Fft(int blocks) : blocks_(blocks), plans_(std::make_unique<RowPlans>()) {
  for (int i = 0; i < kBlockFrames; ++i) twist_.push_back(phasor(0.25 * i / kBlockFrames));
  for (int row = 0; row < blocks; ++row) {
    roots_.push_back(phasor(-1.0 * row / blocks));
    for (int column = 0; column < kBlockFrames; ++column) {
      twiddles_.push_back(phasor(row * (0.25 - column) / (blocks * kBlockFrames)));
    }
  }
}

Fft::~Fft() = default;

void Fft::transformRow(int row, const float* older, const float* newer, Bins* pieces) const {
  Complex samples[kBlockFrames], bins[kBlockFrames];
  for (int i = 0; i < kBlockFrames; ++i) {
    samples[i] = Complex(older[row + i * blocks_], newer[row + i * blocks_]) * twist_[i];
  }
  plans_->forward.transform(samples, bins);
  const Complex* twiddles = &twiddles_[row * kBlockFrames];
  const int columns = kBlockFrames / blocks_;
  for (int piece = 0, column = 0; piece < blocks_; ++piece) {
    for (int at = row * columns; at < (row + 1) * columns; ++at, ++column) {
      const Complex bin = bins[column] * twiddles[column];
      pieces[piece].real[at] = bin.real();
      pieces[piece].imaginary[at] = bin.imag();
    }
  }
}

void Fft::restoreRow(int row, const Bins* pieces, float* newer) const {
  Complex samples[kBlockFrames], bins[kBlockFrames];
  const Complex* twiddles = &twiddles_[row * kBlockFrames];
  const int columns = kBlockFrames / blocks_;
  for (int piece = 0, column = 0; piece < blocks_; ++piece) {
    for (int at = row * columns; at < (row + 1) * columns; ++at, ++column) {
      bins[column] = Complex(pieces[piece].real[at], pieces[piece].imaginary[at]) * std::conj(twiddles[column]);
    }
  }
  plans_->inverse.transform(bins, samples);
  for (int i = 0; i < kBlockFrames; ++i) newer[row + i * blocks_] = (samples[i] * std::conj(twist_[i])).imag();
}

}  // namespace earshot::convolution
