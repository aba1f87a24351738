// The energy that a batch's rays still carry at each path length, wherever they are. Far more rays show it than pass
// any one source.
#pragma once

#include <bit>
#include <vector>

#include "geometry/octaves.h"

namespace earshot::rays {

class CarriedEnergy {
 public:
  // Before the air has taken any: the sum over the rays, and the sum of their squares.
  struct Sums {
    Octaves energy, squares;
  };

  // Only rays that have bounced a few times for their length count, so that a far echo is no part of it.
  void addSegment(float startMetres, float metres, const Octaves& energy) {
    if (!(startMetres >= kFirstMetres && metres < kLongestShare * startMetres)) return;
    const size_t end = stepAt(startMetres + metres);
    if (end > sums_.size()) sums_.resize(end);
    // The floor keeps the squares out of the denormals.
    const Octaves squares = perOctave(energy, energy, [](float x, float) { return x * (x > 1e-15f ? x : 0); });
    for (size_t step = stepAt(startMetres); step < end; ++step) {
      sums_[step].energy = sums_[step].energy + energy;
      sums_[step].squares = sums_[step].squares + squares;
    }
  }

  // Null where no ray has come so far.
  const Sums* at(float metres) const {
    return metres >= kFirstMetres && stepAt(metres) < sums_.size() ? &sums_[stepAt(metres)] : nullptr;
  }

 private:
  // Both were chosen by hand. Shorter paths need no help, and a larger share takes in the slaps of a street.
  static constexpr float kFirstMetres = 32, kLongestShare = 0.5f;
  // The leading bits of a float make 32 steps for each doubling, which is finer than an echogram's bins.
  static constexpr int kDroppedBits = 18;

  static size_t stepAt(float metres) {
    return (std::bit_cast<uint32_t>(metres) - std::bit_cast<uint32_t>(kFirstMetres)) >> kDroppedBits;
  }

  std::vector<Sums> sums_;
};

}  // namespace earshot::rays
