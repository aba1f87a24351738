// SIMD loops for taps: reading a delay line at a gliding delay, and mixing the result into the ambisonic field.
#include "dsp/voice/tap_kernels.h"

#include "dsp/primitives/simd_vector.h"

namespace earshot::dsp::EARSHOT_ISA {
namespace {

// Positions are fixed point, with 32 bits of fraction.
constexpr double kOne = 4294967296.0;
constexpr int kFramesInCacheLine = 16;

// Steps through a read in groups of frames. `position` is that of the group's middle, less two for each frame that the
// middle lies past the group's first. A cell is the interval between two oversampled samples.
struct Cursor {
  int64_t position;
  int64_t step;
  int64_t stepChange;
  int64_t ringEnd;

  Cursor(const GlidingRead& read, int groupFrames) {
    const double middle = (groupFrames - 1) / 2.0;
    const double first = read.start + (read.drift + read.curvature * middle) * middle;
    ringEnd = static_cast<int64_t>(2 * read.ringFrames) << 32;
    position = static_cast<int64_t>(first * kOne);
    step = static_cast<int64_t>((2 + read.drift + read.curvature * (2 * middle + groupFrames)) * groupFrames * kOne);
    stepChange = static_cast<int64_t>(2 * read.curvature * groupFrames * groupFrames * kOne);
    while (position < 0) position += ringEnd;
    if (position >= ringEnd) position -= ringEnd;
  }
  void advance() {
    position += step;
    step += stepChange;
    if (position >= ringEnd) position -= ringEnd;
  }
  int64_t cell() const { return position >> 32; }
  float fraction() const { return static_cast<float>(static_cast<uint32_t>(position)) * static_cast<float>(1 / kOne); }
};

const float* sampleAt(const GlidingRead& read, int64_t index) { return read.phases[index & 1] + (index >> 1); }

// Twice the quadratic B-spline on three points.
template <typename T>
[[gnu::always_inline]] inline T spline(T first, T second, T third, T fraction) {
  const T rise = second - first;
  return xsimd::fma(xsimd::fma(third - second - rise, fraction, rise + rise), fraction, first + second);
}

// All frames of a group share one cell of the spline, so the loads are contiguous. Frames that drift out of the
// cell extend its parabola, which costs nothing while they drift little. With kNeighbours, truncated powers
// correct that exactly for one cell to either side.
template <int kGroupFrames, bool kNeighbours>
void readGroups(const GlidingRead& read, float* out) {
  constexpr int kWidth = std::min(kLanes, kGroupFrames);
  using Group = std::conditional_t<kWidth == kLanes, Floats, xsimd::make_sized_batch_t<float, kWidth>>;
  const auto at = [](const float* from) { return Group::load_unaligned(from); };
  constexpr int kVectors = kGroupFrames / kWidth;
  constexpr float kMiddle = (kGroupFrames - 1) / 2.0f;
  Group offsets[kVectors];
  unrolled<kVectors>([&](int v) { offsets[v] = laneNumbers<Group>() + (v * kWidth - kMiddle); });
  Group drift(static_cast<float>(read.drift + 2 * read.curvature * kMiddle));
  const Group driftChange(static_cast<float>(2 * read.curvature * kGroupFrames));
  Cursor cursor(read, kGroupFrames);
  for (int frame = 0; frame < kBlockFrames; frame += kGroupFrames, cursor.advance(), drift += driftChange) {
    const float* even = sampleAt(read, cursor.cell());
    const float* odd = sampleAt(read, cursor.cell() + 1);
    const Group middle(cursor.fraction());
    for (int i = 0; i < kGroupFrames; i += kFramesInCacheLine) {
      for (const float* phase : read.phases) __builtin_prefetch(phase + read.upcomingFrame + frame + i);
    }
    unrolled<kVectors>([&](int v) {
      const int i = v * kWidth;
      const Group fraction = xsimd::fma(offsets[v], drift, middle);
      const Group first = at(odd + i), second = at(even + i + 1), third = at(odd + i + 1);
      Group value = spline(first, second, third, fraction);
      if constexpr (kNeighbours) {
        const Group under = xsimd::min(fraction, Group(0.0f));
        const Group over = xsimd::max(fraction - 1.0f, Group(0.0f));
        value = xsimd::fma(xsimd::fma(Group(3.0f), second - first, at(even + i) - third), under * under, value);
        value = xsimd::fma(xsimd::fma(Group(3.0f), second - third, at(even + i + 2) - first), over * over, value);
      }
      value.store_unaligned(out + frame + i);
    });
  }
}

void readFrames(const GlidingRead& read, float* out) {
  Cursor cursor(read, 1);
  for (int frame = 0; frame < kBlockFrames; ++frame, cursor.advance()) {
    const float* odd = sampleAt(read, cursor.cell() + 1);
    const float second = *sampleAt(read, cursor.cell() + 2);
    const float rise = second - odd[0];
    const float fraction = cursor.fraction();
    out[frame] = ((odd[1] - second - rise) * fraction + 2 * rise) * fraction + (odd[0] + second);
  }
}

[[gnu::flatten]] void readGliding(const GlidingRead& read, float* out) {
  const double fastest = std::max(std::abs(read.drift), std::abs(read.drift + 2 * read.curvature * kBlockFrames));
  // Half a group may drift by a quarter of a cell, or by one with neighbours: up to 2.8, 5.7 and 49 m/s.
  if (fastest * 15.5 <= 0.25) {
    readGroups<32, false>(read, out);
  } else if (fastest * 7.5 <= 0.25) {
    readGroups<16, false>(read, out);
  } else if (fastest * 3.5 <= 1) {
    readGroups<8, true>(read, out);
  } else {
    readFrames(read, out);
  }
}

RowMagnitudes setGains(const Spline<kRowGains>& gains, MixRow& row) {
  Floats size(0.0f), change(0.0f);
  for (int i = 0; i < kRowGains; i += kLanes) {
    const Floats older = load(&gains.older[i]), old = load(&gains.old[i]);
    const Floats firstSlope = old - older, lastSlope = load(&gains.now[i]) - old;
    store(row.start + i, 0.5f * (older + old));
    store(row.slope + i, firstSlope);
    store(row.curvature + i, 0.5f * (lastSlope - firstSlope));
    const auto isMixed = laneNumbers() < Floats(static_cast<float>(kFieldChannels - i));
    size = xsimd::select(isMixed, xsimd::fma(old, old, size), size);
    change =
        xsimd::select(isMixed, xsimd::fma(firstSlope, firstSlope, xsimd::fma(lastSlope, lastSlope, change)), change);
  }
  return {xsimd::reduce_add(size), xsimd::reduce_add(change) / 2};
}

void tilt(const float* in, float* out) {
  for (int i = 0; i < kSubBlockFrames; i += kLanes) {
    const Floats time = (laneNumbers() + static_cast<float>(i - kSubBlockFrames / 2)) / kBlockFrames;
    for (int frame = i; frame < kBlockFrames; frame += kSubBlockFrames) store(out + frame, load(in + frame) * time);
  }
}

// Twelve sums, three gains and one sample fill the sixteen registers.
constexpr int kTileChannels = 3;
constexpr int kTileVectors = 4;
using SubBlockGains = float[kMaxRows][kRowGains];

// The mix is bound by multiplications, so more speed has to come from fewer taps.
void mixTile(const MixRow* rows, int rowCount, const SubBlockGains& gains, int channel, int frame, Field& field) {
  Floats sums[kTileChannels][kTileVectors];
  const auto forEachSum = [&](auto&& body) {
    unrolled<kTileChannels>([&](int c) {
      unrolled<kTileVectors>([&](int v) { body(sums[c][v], field[channel + c].samples + frame + v * kLanes); });
    });
  };
  forEachSum([](Floats& sum, const float* place) { sum = load(place); });
  int row = 0;
  do {
    Floats rowGains[kTileChannels];
    unrolled<kTileChannels>([&](int c) { rowGains[c] = Floats(gains[row][channel + c]); });
    unrolled<kTileVectors>([&](int v) {
      const Floats samples = load(rows[row].signal.samples + frame + v * kLanes);
      unrolled<kTileChannels>([&](int c) { sums[c][v] = xsimd::fma(samples, rowGains[c], sums[c][v]); });
    });
  } while (++row < rowCount);
  forEachSum([](const Floats& sum, float* place) { store(place, sum); });
}

[[gnu::flatten]] void mix(const MixRow* rows, int rowCount, Field& field) {
  if (rowCount == 0) return;
  alignas(64) SubBlockGains gains;
  for (int subBlock = 0; subBlock < kSubBlocks; ++subBlock) {
    const Floats u((subBlock + 0.5f) / kSubBlocks);
    for (int row = 0; row < rowCount; ++row) {
      const MixRow& curves = rows[row];
      for (int i = 0; i < kFieldChannels; i += kLanes) {
        const Floats slope = xsimd::fma(load(curves.curvature + i), u, load(curves.slope + i));
        store(gains[row] + i, xsimd::fma(slope, u, load(curves.start + i)));
      }
    }
    for (int channel = 0; channel < kFieldChannels; channel += kTileChannels) {
      for (int i = 0; i < kSubBlockFrames; i += kTileVectors * kLanes) {
        mixTile(rows, rowCount, gains, channel, subBlock * kSubBlockFrames + i, field);
      }
    }
  }
}

}  // namespace

const TapKernels kTapKernels = {readGliding, setGains, tilt, mix};

}  // namespace earshot::dsp::EARSHOT_ISA
