// Energy by time of arrival, in a layout::Echogram.
#pragma once

#include <span>

#include "geometry/octaves.h"
#include "layouts.h"

namespace earshot::rays {

inline constexpr size_t kEchogramSize = layout::Echogram::binCount * layout::Echogram::stride;
inline constexpr float kFirstBinSeconds = layout::Echogram::firstSeconds;

// When each bin begins, and the last one ends.
using BinEdges = std::array<double, layout::Echogram::binCount + 1>;
const BinEdges& binEdges();

// Adds one ray.
inline void deposit(std::span<double> echogram, double lateSeconds, const Octaves& energy, const Vec3& arrival) {
  namespace At = layout::Echogram;
  const float bin =
      At::binsPerDoubling * std::log2(1 + std::max(0.f, static_cast<float>(lateSeconds)) / kFirstBinSeconds);
  if (!(bin < At::binCount) || !std::isfinite(energy.sum())) return;
  double* row = &echogram[At::stride * static_cast<int>(bin)];
  double bass = 0, treble = 0;
  for (int octave = 0; octave < kOctaveCount; ++octave) {
    row[At::energy + octave] += energy[octave];
    (octave < At::bassOctaves ? bass : treble) += energy[octave];
  }
  row[At::rays] += 1;
  (Vec3::read(row + At::bassDirection) + arrival * bass).write(row + At::bassDirection);
  (Vec3::read(row + At::trebleDirection) + arrival * treble).write(row + At::trebleDirection);
}

Octaves totalEnergyOf(std::span<const double> echogram);

// Keeps so much of each octave of `echogram`, and adds a share of `other`.
void mixEchograms(std::span<double> echogram, const Octaves& kept, std::span<const double> other, double share);

// Adds a layout::ExponentialDecay.
void depositDecay(std::span<double> echogram, std::span<const double> decay);

}  // namespace earshot::rays
