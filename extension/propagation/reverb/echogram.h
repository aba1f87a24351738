// Energy by time of arrival, in a layout::Echogram.
#pragma once

#include <span>

#include "geometry/vec.h"
#include "layouts.h"

namespace earshot::rays {

inline constexpr size_t kEchogramSize = layout::Echogram::bins + 3 * layout::Echogram::binCount;
inline constexpr float kFirstBinSeconds = layout::Echogram::firstSeconds;
inline constexpr size_t kDecayCurvesSize = layout::DecayCurves::crossings + 3 * layout::DecayCurves::stepCount;

inline void deposit(std::span<double> echogram, double lateSeconds, const Bands& energy, const Vec3& arrival) {
  namespace At = layout::Echogram;
  const float octaves = std::log2(1 + std::max(0.f, static_cast<float>(lateSeconds)) / kFirstBinSeconds);
  const float bin = octaves * At::binsPerOctave;
  if (!(bin < At::binCount) || !std::isfinite(energy.sum())) return;
  for (int band = 0; band < 3; ++band) echogram[At::bins + 3 * static_cast<int>(bin) + band] += energy[band];
  (Vec3::read(&echogram[At::direction]) + arrival * energy.mid).write(&echogram[At::direction]);
}

// Writes the layout::DecayCurves of the sum of two echograms. Rays were not followed beyond `tracedSeconds`.
void integrateDecay(std::span<const double> first, std::span<const double> second, double tracedSeconds,
                    std::span<double> curves);

}  // namespace earshot::rays
