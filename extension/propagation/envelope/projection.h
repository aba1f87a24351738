// Weighs an echogram with one of an envelope's triangles.
#pragma once

#include <vector>

#include "propagation/reverb/echogram.h"

namespace earshot::rays {

// Energies are shares of each octave's total.
struct Projection {
  Octaves energy;
  // The integral of the squared power, less what the rays' noise adds to it. It tells an echo from an even decay.
  Octaves squared;
  double rays = 0;
  // Mean directions of the bass octaves and of the others, less what chance adds to their length.
  std::array<Vec3, 2> directions{};
  // The widest bin under the triangle. Nothing finer is known.
  double binSeconds = 0;
};

// Everything after the onset is `scale` times as late after it.
struct TimeStretch {
  double of(double seconds) const { return seconds + (scale - 1) * std::max(seconds - onsetSeconds, 0.0); }

  double onsetSeconds = 0, scale = 1;
};

class Projector {
 public:
  Projector(std::span<const double> echogram, int endBin, const Octaves& totals, const TimeStretch& stretch);

  Projection at(double peakSeconds, double spacingSeconds) const;

 private:
  // A bin that is not empty. All but its times are per second.
  struct Bin {
    double from = 0, to = 0;
    Octaves power{}, squaredPower{};
    double rays = 0;
    std::array<Vec3, 2> directions{};
    std::array<double, 2> directedPower{};
  };

  std::vector<Bin> bins_;
};

}  // namespace earshot::rays
