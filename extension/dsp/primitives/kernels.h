// The loops that run per sample, compiled once for each instruction set. Every signal is one block long.
#pragma once

#include <cstdint>

#include "core/isa.h"
#include "dsp/primitives/block.h"
#include "dsp/primitives/smoothing.h"

namespace earshot::dsp {

// A filter's length is a multiple of this.
inline constexpr int kFilterStep = 16;

struct SignalKernels {
  // out[n] += Σ taps[k]·in[n − k]. The past of `in` lies before it.
  void (*addFiltered)(const float* in, const float* taps, int tapCount, float* out);
  void (*addScaled)(const float* in, Curve gain, float* out);
  float (*energy)(const float* in);
  // Zeroes what is not finite and clamps the rest to ±limit. Returns the peak.
  float (*sanitize)(float* samples, float limit);
};

// A read from a twice oversampled ring, kept as its even and its odd samples. Positions count those samples:
// frame n is read at start + (2 + drift)·n + bend·n².
struct GlidingRead {
  const float* phases[2];
  int ringFrames;
  double start;
  double drift;
  double bend;
  // Where in the ring the next read begins. Many voices outgrow the cache, so it is fetched during this one.
  int upcomingFrame;
};

// Gains are held for this long, which makes the mix a product of matrices.
inline constexpr int kSegmentFrames = 64;
inline constexpr int kSegments = kBlockFrames / kSegmentFrames;
// kFieldChannels, rounded up to whole vectors.
inline constexpr int kRowGains = 32;
inline constexpr int kMaxRows = 24;

// A signal, and a Curve of gain for each channel of the field.
struct MixRow {
  Block signal;
  float start[kRowGains] = {};
  float slope[kRowGains] = {};
  float bend[kRowGains] = {};
};

// Sums of squares over a row's channels: of the gains, and of their change in one block.
struct RowMotion {
  float size;
  float change;
};

struct TapKernels {
  void (*read)(const GlidingRead& read, float* out);
  RowMotion (*setGains)(const Spline<kRowGains>& gains, MixRow& row);
  // Multiplies by the time from the middle of each segment, in blocks.
  void (*tilt)(const float* in, float* out);
  void (*mix)(const MixRow* rows, int rowCount, Field& field);
};

inline constexpr int kNetworks = 16;
inline constexpr int kLines = 16;
// One for each harmonic, and one more for the directional share.
inline constexpr int kNetworkOutputs = kHarmonics + 1;
// Networks are filtered side by side, this many at a time.
inline constexpr int kNetworkGroup = 8;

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
  float sections[kMaxSections][2][kNetworkGroup] = {};
  float firstOrder[kNetworkGroup] = {};
};

using BandBlocks = std::array<Block, kBands>;

struct LateKernels {
  void (*sum)(const ScaledSignal* terms, int termCount, float* out);
  // The Hadamard transform of kLines signals, times 4.
  void (*scatter)(const Block* lines, float* const* out);
  // kNetworkOutputs mutually orthogonal sums of the lines, times 4, with the signs of kOutputSigns.
  void (*listen)(const Block* lines, Block* out);
  // For a group of networks: the low part of each first block, the mid of the second and the high of the third.
  void (*mergeBands)(const BandBlocks* in, const AllpassPair* crossovers, AllpassState* states, Block* out);
};

// A bent sequence, so each output is equally far from all the sums that are fed back and repeats none of them.
inline constexpr float kOutputSigns[kLines] = {1, 1, 1, -1, 1, 1, 1, -1, 1, 1, 1, -1, -1, -1, -1, 1};

namespace baseline {
extern const SignalKernels kSignalKernels;
extern const TapKernels kTapKernels;
extern const LateKernels kLateKernels;
}  // namespace baseline

namespace avx2 {
extern const SignalKernels kSignalKernels;
extern const TapKernels kTapKernels;
extern const LateKernels kLateKernels;
}  // namespace avx2

inline const SignalKernels& signalKernels() { return EARSHOT_FOR_THIS_CPU(kSignalKernels); }
inline const TapKernels& tapKernels() { return EARSHOT_FOR_THIS_CPU(kTapKernels); }
inline const LateKernels& lateKernels() { return EARSHOT_FOR_THIS_CPU(kLateKernels); }

}  // namespace earshot::dsp
