// The loops that run per sample, compiled once for each instruction set. Every signal is one block long.
#pragma once

#include <cstdint>

#include "core/isa.h"
#include "dsp/primitives/block.h"
#include "dsp/primitives/smoothing.h"

namespace earshot::dsp {

// An FIR filter's length is a multiple of this.
inline constexpr int kFilterStep = 16;

struct SignalKernels {
  // out[n] += Σ taps[k]·in[n − k]. The past samples of `in` must lie directly before it in memory.
  void (*addFiltered)(const float* in, const float* taps, int tapCount, float* out);
  void (*addScaled)(const float* in, Curve gain, float* out);
  float (*energy)(const float* in);
  // Zeroes what is not finite and clamps the rest to ±limit. Returns the peak.
  float (*sanitize)(float* samples, float limit);
};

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
// kFieldChannels, rounded up to whole vectors.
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

// Sums of squares over a row's channels: of the gains, and of their change in one block.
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

// FDNs in a bus's reverb. Chosen by hand: with kDecayRatio (send_weights.cpp) they cover RT60s from 0.07 to 16.6 s.
// More would cover a wider range or fit a decay more closely, and each costs memory, and time while it rings.
inline constexpr int kFdnCount = 16;
// Delay lines in an FDN. The Hadamard transform in the kernels is written for sixteen.
inline constexpr int kFdnLines = 16;
// One for each harmonic, and a spare one from which the directional part is made.
inline constexpr int kFdnOutputs = kHarmonics + 1;
// The inputs of this many FDNs are filtered side by side, one in each lane of an AVX2 vector.
inline constexpr int kFdnGroupSize = 8;

struct ScaledSignal {
  const float* samples;
  float gain;
};

inline constexpr int kMaxSections = 8;

// A crossover as two chains of allpass sections. Even sections are in the first chain; odd ones, and one of the
// first order, are in the second. All have one frequency.
struct AllpassPair {
  float warpedFrequency = 0;
  int sectionCount = 0;
  float damping[kMaxSections] = {};
};

struct alignas(64) AllpassState {
  float sections[kMaxSections][2][kFdnGroupSize] = {};
  float firstOrder[kFdnGroupSize] = {};
};

using BandBlocks = std::array<Block, kBands>;

struct FdnKernels {
  void (*sum)(const ScaledSignal* terms, int termCount, float* out);
  // The Hadamard transform of kFdnLines signals, times 4.
  void (*mixFeedback)(const Block* lines, float* const* out);
  // kFdnOutputs mutually orthogonal sums of the lines, times 4, with the signs of kOutputSigns.
  void (*mixOutputs)(const Block* lines, Block* out);
  // For each FDN of a group, sums the low band of its first block, the mid of its second and the high of its third.
  void (*mergeBands)(const BandBlocks* in, const AllpassPair* crossovers, AllpassState* states, Block* out);
};

// The signs of a bent function (as in Boolean algebra): every output then correlates equally little with each sum that
// is fed back, and repeats none of them.
inline constexpr float kOutputSigns[kFdnLines] = {1, 1, 1, -1, 1, 1, 1, -1, 1, 1, 1, -1, -1, -1, -1, 1};

namespace baseline {
extern const SignalKernels kSignalKernels;
extern const TapKernels kTapKernels;
extern const FdnKernels kFdnKernels;
}  // namespace baseline

namespace avx2 {
extern const SignalKernels kSignalKernels;
extern const TapKernels kTapKernels;
extern const FdnKernels kFdnKernels;
}  // namespace avx2

inline const SignalKernels& signalKernels() { return EARSHOT_FOR_THIS_CPU(kSignalKernels); }
inline const TapKernels& tapKernels() { return EARSHOT_FOR_THIS_CPU(kTapKernels); }
inline const FdnKernels& fdnKernels() { return EARSHOT_FOR_THIS_CPU(kFdnKernels); }

}  // namespace earshot::dsp
