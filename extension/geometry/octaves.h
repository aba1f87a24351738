// One value for each octave of the ray tracer and the late reverb.
#pragma once

#include <array>

#include "constants.h"
#include "geometry/vec.h"

namespace earshot::rays {

struct Octaves {
  // Padded to a whole vector. The padding stays zero.
  static constexpr int kLanes = 8;
  std::array<float, kLanes> values{};

  template <typename Function>
  static Octaves of(const Function& valueAt) {
    Octaves octaves;
    for (int octave = 0; octave < kOctaveCount; ++octave) octaves.values[octave] = static_cast<float>(valueAt(octave));
    return octaves;
  }
  static Octaves all(float value) {
    return of([=](int) { return value; });
  }
  static Octaves read(const double* numbers) {
    return of([=](int octave) { return numbers[octave]; });
  }
  // Straight lines between the bands' centres, over the logarithm of frequency.
  static Octaves from(const Bands& bands) {
    static const std::array<float, kOctaveCount> places = [] {
      std::array<float, kOctaveCount> result{};
      for (int octave = 0; octave < kOctaveCount; ++octave) {
        const double hz = kOctaveCentresHz[octave], end = hz < kMidBandHz ? kLowBandHz : kHighBandHz;
        result[octave] = static_cast<float>(std::min(1.0, std::log(hz / kMidBandHz) / std::log(end / kMidBandHz)));
      }
      return result;
    }();
    return of([&](int octave) {
      const float end = kOctaveCentresHz[octave] < kMidBandHz ? bands.low : bands.high;
      return bands.mid + places[octave] * (end - bands.mid);
    });
  }

  float operator[](int octave) const { return values[octave]; }
  float sum() const {
    return ((values[0] + values[4]) + (values[1] + values[5])) + ((values[2] + values[6]) + (values[3] + values[7]));
  }
  float largest() const { return std::ranges::max(values); }
  template <typename Function>
  Octaves map(const Function& function) const {
    return of([&](int octave) { return function(values[octave]); });
  }
  float inBand(int band) const {
    double total = 0;
    for (int octave = 0; octave < kOctaveCount; ++octave)
      total += kOctaveSharesOfBands[band * kOctaveCount + octave] * values[octave];
    return static_cast<float>(total);
  }
  Bands toBands() const { return {inBand(0), inBand(1), inBand(2)}; }
};

// Over all lanes, so that the compiler makes vector instructions of it. `function(0, 0)` must be 0.
template <typename Function>
Octaves perOctave(const Octaves& a, const Octaves& b, const Function& function) {
  Octaves result;
  for (int lane = 0; lane < Octaves::kLanes; ++lane) result.values[lane] = function(a.values[lane], b.values[lane]);
  return result;
}
inline Octaves operator+(const Octaves& a, const Octaves& b) {
  return perOctave(a, b, [](float x, float y) { return x + y; });
}
inline Octaves operator-(const Octaves& a, const Octaves& b) {
  return perOctave(a, b, [](float x, float y) { return x - y; });
}
inline Octaves operator*(const Octaves& a, const Octaves& b) {
  return perOctave(a, b, [](float x, float y) { return x * y; });
}
inline Octaves operator*(const Octaves& a, double scale) {
  return perOctave(a, a, [factor = static_cast<float>(scale)](float x, float) { return x * factor; });
}

}  // namespace earshot::rays
