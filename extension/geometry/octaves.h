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
    static_assert(kOctaveCount == 7);
    return {{value, value, value, value, value, value, value, 0}};
  }
  template <typename Number>
  static Octaves read(const Number* numbers) {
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

  // The same for values that span orders of magnitude, as transmission does: the lines are straight in decibels.
  static Octaves fromLevels(const Bands& bands) {
    static constexpr float kSilent = 1e-30f;
    return from(bands.map([](float value) { return std::log(std::max(value, kSilent)); })).map([](float level) {
      const float value = std::exp(level);
      return value > 2 * kSilent ? value : 0;
    });
  }

  float operator[](int octave) const { return values[octave]; }
  float sum() const {
    return ((values[0] + values[4]) + (values[1] + values[5])) + ((values[2] + values[6]) + (values[3] + values[7]));
  }
  float largest() const {
    const auto pair = [this](int lane) { return std::max(values[lane], values[lane + 4]); };
    return std::max(std::max(pair(0), pair(2)), std::max(pair(1), pair(3)));
  }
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
inline Octaves minPerOctave(const Octaves& a, const Octaves& b) {
  return perOctave(a, b, [](float x, float y) { return x < y ? x : y; });
}

// What the air leaves of an energy over a distance. The exponential is the 64th power of a short series, which is
// within 0.03 dB down to −60 dB, and takes a few vector instructions.
inline Octaves afterAir(const Octaves& energy, const Octaves& nepersPerMetre, double metres) {
  // More would end in the denormals.
  constexpr float kMostNepers = 40;
  const Octaves steps = minPerOctave(nepersPerMetre * (metres / 64), Octaves::all(kMostNepers / 64));
  return perOctave(energy, steps, [](float value, float x) {
    const float left = 1 / (1 + x * (1 + x * (0.5f + x * (1.f / 6))));
    const float fourth = (left * left) * (left * left), sixteenth = (fourth * fourth) * (fourth * fourth);
    return value * ((sixteenth * sixteenth) * (sixteenth * sixteenth));
  });
}

}  // namespace earshot::rays
