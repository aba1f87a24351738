// The per-sample loops that read and mix taps, compiled once for each instruction set. Every signal is one block long.
#pragma once

#include "core/isa.h"
#include "dsp/primitives/smoothing.h"

namespace earshot::dsp {

// A read with a changing delay from a ring buffer that is oversampled by two, and kept as its even and its odd samples.
// Positions count oversampled samples: frame n is read at start + (2 + drift)·n + curvature·n².
struct GlidingRead {
  const float* phases[2];
  int ringFrames;
  double start;
  double drift;
  double curvature;
  // Where in the ring the next read begins. Many voices do not fit in the cache, so this read prefetches for it.
  int upcomingFrame;
};

// Gains are constant over a sub-block, which makes the mix a matrix product. Chosen by hand: a longer one computes
// fewer gains, but steps further, so more taps need a second row (see ambisonic_encoder.cpp).
inline constexpr int kSubBlockFrames = 64;
inline constexpr int kSubBlocks = kBlockFrames / kSubBlockFrames;
// The harmonics of all three planes, rounded up to whole vectors.
inline constexpr int kRowGains = 32;
// Rows mixed in one batch. Chosen by hand: more rows load and store the field less often, but take more of the cache.
inline constexpr int kMaxRows = 24;

// One tap's signal, and a Curve of gain for each channel of the field.
struct MixRow {
  Block signal;
  float start[kRowGains] = {};
  float slope[kRowGains] = {};
  float curvature[kRowGains] = {};
};

// Sums of squares over a row's channels at the full rate: of the gains, and of their change in one block.
struct RowMagnitudes {
  float squaredGain;
  float squaredChange;
};

struct TapKernels {
  void (*read)(const GlidingRead& read, float* out);
  RowMagnitudes (*setGains)(const Spline<kRowGains>& gains, MixRow& row);
  // Multiplies each sample by its time from the middle of its sub-block, in blocks.
  void (*tilt)(const float* in, float* out);
  void (*mix)(const MixRow* rows, int rowCount, Field& field);
};

namespace baseline {
extern const TapKernels kTapKernels;
}

namespace avx2 {
extern const TapKernels kTapKernels;
}

namespace avx512 {
extern const TapKernels kTapKernels;
}

inline const TapKernels& tapKernels() { return EARSHOT_WIDEST_FOR_THIS_CPU(kTapKernels); }

}  // namespace earshot::dsp
