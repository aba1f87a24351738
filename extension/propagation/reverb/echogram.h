// Energy by time of arrival, in a layout::Echogram.
#pragma once

#include <span>

#include "geometry/octaves.h"
#include "layouts.h"

namespace earshot::rays {

inline constexpr size_t kEchogramSize = layout::Echogram::binCount * layout::Echogram::stride;
inline constexpr float kFirstBinSeconds = layout::Echogram::firstSeconds;
inline constexpr size_t kDecayCurvesSize = layout::DecayCurves::crossings + 3 * layout::DecayCurves::stepCount;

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

// Writes the layout::DecayCurves of the sum of two echograms. Rays were not followed beyond `tracedSeconds`.
void integrateDecay(std::span<const double> first, std::span<const double> second, double tracedSeconds,
                    std::span<double> curves);

}  // namespace earshot::rays
