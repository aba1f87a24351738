// SIMD loops for the taps' low band: changes of rate, its filter, a gliding read and the mix.
#include "dsp/low_band/low_band_kernels.h"

#include "dsp/primitives/simd_vector.h"

namespace earshot::dsp::EARSHOT_ISA {
namespace {

// A loop of a fixed length is one that the compiler vectorises.
constexpr int kRunFrames = 32;

void halveRate(const float* __restrict in, int frames, float* __restrict out) {
  for (; frames > 0; frames -= kRunFrames, in += 2 * kRunFrames, out += kRunFrames) {
    for (ptrdiff_t n = 0; n < kRunFrames; ++n) {
      const float* newest = in + 2 * n + 1;
      out[n] = (newest[0] + newest[-4] + 4 * (newest[-1] + newest[-3]) + 6 * newest[-2]) * (1.0f / 16);
    }
  }
}

void doubleRate(const float* in, int frames, float* out) {
  for (int n = 0; n < frames; n += kLanes) {
    const Floats now = load(in + n), before = load(in + n - 1);
    const Floats even = (now + load(in + n - 2) + 6.0f * before) * 0.125f, odd = (now + before) * 0.5f;
    store(out + 2 * n, xsimd::zip_lo(even, odd));
    store(out + 2 * n + kLanes, xsimd::zip_hi(even, odd));
  }
}

void filter(const float* in, const float* taps, int halfLength, int frames, float* out) {
  constexpr int kVectors = kRunFrames / kLanes;
  for (int frame = 0; frame < frames; frame += kRunFrames) {
    const float* middle = in + frame - halfLength;
    Floats sums[kVectors];
    unrolled<kVectors>([&](int i) { sums[i] = load(middle + i * kLanes) * taps[0]; });
    for (int tap = 1; tap <= halfLength; ++tap) {
      unrolled<kVectors>([&](int i) {
        sums[i] =
            xsimd::fma(load(middle + i * kLanes - tap) + load(middle + i * kLanes + tap), Floats(taps[tap]), sums[i]);
      });
    }
    unrolled<kVectors>([&](int i) { store(out + frame + i * kLanes, sums[i]); });
  }
}

// The quadratic B-spline, at `offset` from the middle of its three points.
template <typename T>
[[gnu::always_inline]] inline T spline(T first, T second, T third, T offset) {
  const T bend = first + third - second - second;
  return second + 0.125f * bend + (0.5f * offset) * (third - first + bend * offset);
}

// All frames of a group share one cell of the spline, so the loads are contiguous.
template <int kGroupFrames>
[[gnu::always_inline]] inline void readGroups(const LowRead& read, int frames, float* out) {
  constexpr float kMiddle = (kGroupFrames - 1) / 2.0f;
  for (int frame = 0; frame < frames; frame += kGroupFrames) {
    const double middle = frame + kMiddle;
    const double position = read.start + (read.step + read.curvature * middle) * middle - kMiddle;
    const auto cell = static_cast<int>(position + 0.5);
    const auto offset = static_cast<float>(position - cell);
    int index = cell - 1;
    while (index >= read.ringFrames) index -= read.ringFrames;
    const float* at = read.ring + index;
    if constexpr (kGroupFrames == 1) {
      out[frame] = spline(at[0], at[1], at[2], offset);
    } else {
      const auto drift = static_cast<float>(read.step - 1 + 2 * read.curvature * middle);
      store(out + frame, spline(load(at), load(at + 1), load(at + 2), (laneNumbers() - kMiddle) * drift + offset));
    }
  }
}

void readGliding(const LowRead& read, int frames, float* out) {
  const double fastest = std::max(std::abs(read.step - 1), std::abs(read.step - 1 + 2 * read.curvature * frames));
  // Half a group may drift by a quarter of a cell: up to 11 m/s with the widest vectors.
  if (fastest * (kLanes - 1) / 2 <= 0.25)
    readGroups<kLanes>(read, frames, out);
  else
    readGroups<1>(read, frames, out);
}

void mix(const float* in, const Curve* gains, int count, int frames, Block* out) {
  const float perFrame = 1.0f / static_cast<float>(frames);
  for (int frame = 0; frame < frames; frame += 2 * kLanes) {
    const Floats first = (laneNumbers() + static_cast<float>(frame)) * perFrame;
    const Floats times[] = {first, first + kLanes * perFrame};
    const Floats samples[] = {load(in + frame), load(in + frame + kLanes)};
    for (int channel = 0; channel < count; ++channel) {
      const Floats start(gains[channel].start), slope(gains[channel].slope), curvature(gains[channel].curvature);
      unrolled<2>([&](int i) {
        float* sum = out[channel].samples + frame + i * kLanes;
        const Floats gain = xsimd::fma(xsimd::fma(curvature, times[i], slope), times[i], start);
        store(sum, xsimd::fma(samples[i], gain, load(sum)));
      });
    }
  }
}

}  // namespace

const LowBandKernels kLowBandKernels = {halveRate, doubleRate, filter, readGliding, mix};

}  // namespace earshot::dsp::EARSHOT_ISA
