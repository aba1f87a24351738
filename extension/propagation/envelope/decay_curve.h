// Schroeder's curve of one octave of an echogram: the energy that is still to come at each time.
#pragma once

#include "propagation/reverb/echogram.h"

namespace earshot::rays {

class DecayCurve {
 public:
  // Rays were followed up to the bin `endBin`. What they did not reach is continued from the bins before it.
  DecayCurve(std::span<const double> echogram, int octave, int endBin);

  double total() const { return remaining_[0]; }
  // From the start of the bin that the time is in.
  double shareAfter(double seconds) const;
  // When only this share of the total is left.
  double secondsUntil(double share) const;
  // T30: the time to fall by 60 dB, along the line that fits the curve from −5 to −35 dB.
  double decaySeconds() const;

 private:
  BinEdges remaining_{};
  int endBin_;
  double nepersPerSecondBeyond_;
};

}  // namespace earshot::rays
