// The sizes and per-sample loops of the late reverb, compiled once for each instruction set.
#pragma once

#include <span>

#include "core/isa.h"
#include "dsp/primitives/smoothing.h"

namespace earshot::dsp {

// The reverb is rendered as plane waves from the corners of an icosahedron. They are the fewest whose sum is a diffuse
// field to the second order.
inline constexpr int kWaves = 12;
// The same, rounded up to whole vectors.
inline constexpr int kWaveLanes = 16;
// Diffuse sound reaches all waves, with one of this many orthogonal patterns of signs. Successive feeds take different
// patterns, so the tail does not repeat one burst.
inline constexpr int kDiffusePatterns = 4;

// One block of a history, on its way to a diffuser.
struct FeedBlock {
  const float* in;
  float* out;
  int frames;
  Curve gain;
};

// One of velvet noise.
struct Pulse {
  int delayFrames = 0;
  float gain = 0;
};

// The odd taps on one side of a half-band filter, the innermost first.
using HalfBandTaps = std::array<float, 4>;
inline constexpr int kHalfBandLatencyFrames = 7;

inline constexpr int kMaxSections = 8;

// A crossover as two chains of allpass sections. Even sections are in the first chain; odd ones, and one of the
// first order, are in the second. All have one frequency.
struct AllpassPair {
  float warpedFrequency = 0;
  int sectionCount = 0;
  float damping[kMaxSections] = {};
};

// A recursive filter cannot be vectorised over time, so there each SIMD lane takes one wave.
struct alignas(64) WaveFrame {
  float waves[kWaveLanes] = {};
};
using WaveBlocks = std::array<Block, kWaveLanes>;

struct CrossoverState {
  WaveFrame sections[kMaxSections][2];
  WaveFrame firstOrder;
};

struct ReverbKernels {
  // Halves the rate of `frames` samples. The 2 × kHalfBandLatencyFrames before `in` must be its past.
  void (*decimate)(const float* in, int frames, const HalfBandTaps& taps, float* out);
  void (*addFeeds)(std::span<const FeedBlock> feeds);
  // Turns what each diffuse pattern was fed into what every fourth wave gets, in place.
  void (*mixPatterns)(const std::array<float*, kDiffusePatterns>& blocks, int frames);
  // Adds a sparse FIR filter of a ring of `ringFrames`, whose present block begins at `head`.
  void (*addPulses)(const float* ring, int ringFrames, int head, std::span<const Pulse> pulses, int frames, float* out);
  void (*interleave)(const WaveBlocks& in, int frames, WaveFrame* out);
  void (*deinterleave)(const WaveFrame* in, WaveBlocks& out);
  // Replaces `above` with the sum of its high-pass and the low-pass of `below`, which is at 1 / `step` of its rate.
  void (*mergeBands)(const WaveFrame* below, int step, const AllpassPair& pair, CrossoverState& state,
                     std::span<WaveFrame> above);
  // A Schroeder allpass on one block, in place. Returns the next `position` in `delay`.
  int (*allpass)(std::span<WaveFrame> delay, int position, float gain, WaveFrame* frames);
  // Adds the sum of kWaves blocks, each with its gain.
  void (*addWaves)(const WaveBlocks& in, const float* gains, float* out);
};

namespace baseline {
extern const ReverbKernels kReverbKernels;
}

namespace avx2 {
extern const ReverbKernels kReverbKernels;
}

namespace avx512 {
extern const ReverbKernels kReverbKernels;
}

inline const ReverbKernels& reverbKernels() { return EARSHOT_WIDEST_FOR_THIS_CPU(kReverbKernels); }

}  // namespace earshot::dsp
