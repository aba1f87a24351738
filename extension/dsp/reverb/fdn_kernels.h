// The sizes and per-sample loops of the feedback delay networks (FDNs), compiled once for each instruction set.
#pragma once

#include "core/isa.h"
#include "dsp/primitives/block.h"

namespace earshot::dsp {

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
  // The feedback matrix: the Hadamard transform of kFdnLines signals, times 4.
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
extern const FdnKernels kFdnKernels;
}

namespace avx2 {
extern const FdnKernels kFdnKernels;
}

inline const FdnKernels& fdnKernels() { return EARSHOT_FOR_THIS_CPU(kFdnKernels); }

}  // namespace earshot::dsp
