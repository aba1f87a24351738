// The per-sample loops of the taps' low band, compiled once for each instruction set. `frames` is a multiple of 32.
#pragma once

#include "core/isa.h"
#include "dsp/primitives/smoothing.h"

namespace earshot::dsp {

// Frame n is read at start + step·n + curvature·n², from a ring whose first 32 frames are repeated after its last.
struct LowRead {
  const float* ring;
  int ringFrames;
  double start, step, curvature;
};

// Both changes of rate filter with the binomial [1 4 6 4 1], and need this many samples before `in`.
inline constexpr int kBinomialPastFrames = 3;

struct LowBandKernels {
  // `frames` counts those at the lower rate. Halving delays by one frame of the higher rate, and doubling by two.
  void (*halveRate)(const float* in, int frames, float* out);
  void (*doubleRate)(const float* in, int frames, float* out);
  // A symmetric FIR filter, given from its middle tap on. Twice `halfLength` samples before `in` must be its past.
  void (*filter)(const float* in, const float* taps, int halfLength, int frames, float* out);
  void (*read)(const LowRead& read, int frames, float* out);
  // Adds the signal to `count` channels, each with its own gain.
  void (*mix)(const float* in, const Curve* gains, int count, int frames, Block* out);
};

namespace baseline {
extern const LowBandKernels kLowBandKernels;
}

namespace avx2 {
extern const LowBandKernels kLowBandKernels;
}

namespace avx512 {
extern const LowBandKernels kLowBandKernels;
}

inline const LowBandKernels& lowBandKernels() { return EARSHOT_WIDEST_FOR_THIS_CPU(kLowBandKernels); }

}  // namespace earshot::dsp
