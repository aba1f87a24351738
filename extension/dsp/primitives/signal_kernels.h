// The per-sample loops that every stage uses, compiled once for each instruction set. Every signal is one block long.
#pragma once

#include "core/isa.h"
#include "dsp/primitives/smoothing.h"

namespace earshot::dsp {

// An FIR filter's length is a multiple of this.
inline constexpr int kFilterStep = 16;

struct SignalKernels {
  // out[n] += Σ taps[k]·in[n − k]. The past samples of `in` must lie directly before it in memory.
  void (*addFiltered)(const float* in, const float* taps, int tapCount, float* out);
  // The same, but it replaces `out`.
  void (*filter)(const float* in, const float* taps, int tapCount, float* out);
  void (*addScaled)(const float* in, Curve gain, float* out);
  float (*energy)(const float* in);
  // Zeroes what is not finite and clamps the rest to ±limit. Returns the peak.
  float (*sanitize)(float* samples, float limit);
};

namespace baseline {
extern const SignalKernels kSignalKernels;
}

namespace avx2 {
extern const SignalKernels kSignalKernels;
}

namespace avx512 {
extern const SignalKernels kSignalKernels;
}

inline const SignalKernels& signalKernels() { return EARSHOT_WIDEST_FOR_THIS_CPU(kSignalKernels); }

}  // namespace earshot::dsp
