// The faint end of an echogram, which is to be gathered again from more rays: where it begins in each band, and which
// rays matter to it.
#pragma once

#include <array>

#include "rays/echogram.h"
#include "rays/pair.h"

namespace earshot::rays {

class TailEnd {
 public:
  // `rough` is the echogram so far. Nothing before `firstSeconds` belongs to the end.
  TailEnd(std::span<const double> rough, const Pair& pair, double firstSeconds);

  // The odds at which a ray is worth following up, by the energy that it would give before the air has taken any.
  float chanceOf(double lateSeconds, const Bands& energy) const {
    return std::min(1.f, (energy * worth_[binOf(lateSeconds)]).largest());
  }

  // Puts the end of `fine` in place of that of `rough`.
  void splice(std::span<const double> fine, std::span<double> rough) const;

 private:
  std::array<int, 3> firstBins_;
  std::array<Bands, layout::Echogram::binCount + 1> worth_{};
};

}  // namespace earshot::rays
