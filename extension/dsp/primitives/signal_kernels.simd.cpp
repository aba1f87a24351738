// SIMD loops over one block of one signal: FIR filter, gain, energy and clean-up.
#include "dsp/primitives/signal_kernels.h"

#include "dsp/primitives/simd_vector.h"

namespace earshot::dsp::EARSHOT_ISA {
namespace {

constexpr int kSums = 8;

// Filter taps that lie a whole vector apart need the same loads, so kShared of them are applied together.
template <int kShared>
[[gnu::always_inline]] inline void applyTaps(const float* in, const float* taps, Floats* sums) {
#pragma GCC unroll 1
  for (int phase = 0; phase < kLanes; ++phase) {
    Floats gains[kShared];
    unrolled<kShared>([&](int tap) { gains[tap] = Floats(taps[phase + tap * kLanes]); });
    unrolled<kSums + kShared - 1>([&](int step) {
      const int vector = step - (kShared - 1);
      const Floats samples = load(in + vector * kLanes - phase);
      unrolled<kShared>([&](int tap) {
        const int sum = vector + tap;
        if (sum >= 0 && sum < kSums) sums[sum] = xsimd::fma(samples, gains[tap], sums[sum]);
      });
    });
  }
}

template <bool kAdds>
[[gnu::flatten]] void filter(const float* in, const float* taps, int tapCount, float* out) {
  for (int frame = 0; frame < kBlockFrames; frame += kSums * kLanes) {
    Floats sums[kSums];
    unrolled<kSums>([&](int i) { sums[i] = kAdds ? load(out + frame + i * kLanes) : Floats(0.0f); });
    int tap = 0;
    for (; tap + 4 * kLanes <= tapCount; tap += 4 * kLanes) applyTaps<4>(in + frame - tap, taps + tap, sums);
    for (; tap + 2 * kLanes <= tapCount; tap += 2 * kLanes) applyTaps<2>(in + frame - tap, taps + tap, sums);
    if (kLanes == kFilterStep && tap < tapCount) applyTaps<1>(in + frame - tap, taps + tap, sums);
    unrolled<kSums>([&](int i) { store(out + frame + i * kLanes, sums[i]); });
  }
}

void addScaled(const float* in, Curve gain, float* out) {
  const Floats start(gain.start);
  if (gain.slope == 0 && gain.curvature == 0) {
    if (gain.start == 0) return;
#pragma GCC unroll 4
    for (int i = 0; i < kBlockFrames; i += kLanes) store(out + i, xsimd::fma(load(in + i), start, load(out + i)));
    return;
  }
  const Floats slope(gain.slope);
  const Floats curvature(gain.curvature);
  Floats first = laneNumbers() / kBlockFrames;
  for (int frame = 0; frame < kBlockFrames; frame += 4 * kLanes, first += 4.0f * kLanes / kBlockFrames) {
    unrolled<4>([&](int vector) {
      const int i = frame + vector * kLanes;
      const Floats u = first + static_cast<float>(vector * kLanes) / kBlockFrames;
      store(out + i, xsimd::fma(load(in + i), xsimd::fma(xsimd::fma(curvature, u, slope), u, start), load(out + i)));
    });
  }
}

float energy(const float* in) {
  Floats sums[4] = {0.0f, 0.0f, 0.0f, 0.0f};
  for (int frame = 0; frame < kBlockFrames; frame += 4 * kLanes) {
    unrolled<4>([&](int i) {
      const Floats samples = load(in + frame + i * kLanes);
      sums[i] = xsimd::fma(samples, samples, sums[i]);
    });
  }
  return xsimd::reduce_add((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

float sanitize(float* samples, float limit) {
  Floats peak(0.0f);
  for (int i = 0; i < kBlockFrames; i += kLanes) {
    const Floats raw = load(samples + i);
    const Floats finite = xsimd::select(xsimd::abs(raw) < Floats(INFINITY), raw, Floats(0.0f));
    const Floats clean = xsimd::clip(finite, Floats(-limit), Floats(limit));
    store(samples + i, clean);
    peak = xsimd::max(peak, xsimd::abs(clean));
  }
  return xsimd::reduce_max(peak);
}

}  // namespace

const SignalKernels kSignalKernels = {filter<true>, filter<false>, addScaled, energy, sanitize};

}  // namespace earshot::dsp::EARSHOT_ISA
