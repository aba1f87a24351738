// Energy by time of arrival, in a layout::Echogram.
#pragma once

#include <span>

#include "layouts.h"
#include "rays/vec.h"

namespace earshot::rays {

inline constexpr size_t kEchogramSize = layout::Echogram::bins + 3 * layout::Echogram::binCount;
inline constexpr size_t kDecayCurvesSize = layout::DecayCurves::crossings + 3 * layout::DecayCurves::stepCount;

// `binCount` for what comes too late.
inline int binOf(double lateSeconds) {
  namespace At = layout::Echogram;
  const float octaves = std::log2(1 + std::max(0.f, static_cast<float>(lateSeconds)) / At::firstSeconds);
  const float bin = octaves * At::binsPerOctave;
  return bin < At::binCount ? static_cast<int>(bin) : At::binCount;
}

inline double startOfBin(int bin) {
  return layout::Echogram::firstSeconds * (std::exp2(1.0 * bin / layout::Echogram::binsPerOctave) - 1);
}

inline void deposit(std::span<double> echogram, double lateSeconds, const Bands& energy, const Vec3& arrival) {
  namespace At = layout::Echogram;
  const int bin = binOf(lateSeconds);
  if (bin == At::binCount || !std::isfinite(energy.sum())) return;
  energy.addTo(&echogram[At::bins + 3 * bin]);
  (arrival * energy.mid).addTo(&echogram[At::direction]);
}

// Writes the layout::DecayCurves of the sum of two echograms. Rays were not followed beyond `tracedSeconds`.
void integrateDecay(std::span<const double> first, std::span<const double> second, double tracedSeconds,
                    std::span<double> curves);

}  // namespace earshot::rays
