// The convolution's loops over bins and taps, compiled once for each instruction set.
#pragma once

#include <complex>

#include "core/isa.h"
#include "dsp/mixer/renderer.h"

namespace earshot::convolution {

using Complex = std::complex<float>;

inline constexpr int kChannels = 2;
// A resampling filter's length is a multiple of this.
inline constexpr int kTapStep = 16;

// One block's worth of a spectrum. A longer spectrum is several of these, in an order of the transform's own.
struct alignas(64) Bins {
  float real[kBlockFrames] = {};
  float imaginary[kBlockFrames] = {};
};

struct Kernels {
  // sum += Σ first[i]·second[i], bin by bin.
  void (*addProducts)(const Bins* first, const Bins* second, int count, Bins& sum);
  // The bins are `rows` rows, and each column is transformed, into bit-reversed order. roots[i] is exp(−2πj·i/rows).
  void (*transformColumns)(Bins& bins, int rows, const Complex* roots);
  // Undoes that, times `rows`.
  void (*restoreColumns)(Bins& bins, int rows, const Complex* roots);
  // Σ samples·taps, with taps that lie `share` of the way from these to the `count` that follow them.
  float (*interpolate)(const float* samples, const float* taps, int count, float share);
};

namespace baseline {
extern const Kernels kKernels;
}

namespace avx2 {
extern const Kernels kKernels;
}

inline const Kernels& kernels() { return EARSHOT_FOR_THIS_CPU(kKernels); }

}  // namespace earshot::convolution
