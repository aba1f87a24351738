// Sums taps, with the interference of those that arrive close together.
#include "propagation/tap_energy.h"

#include "layouts.h"
#include "propagation/band_correlation.h"

namespace earshot::rays {
namespace {

namespace Tap = layout::Tap;
namespace Sums = layout::TapSums;

double midProduct(std::span<const double> first, std::span<const double> second) {
  double sum = 0;
  for (size_t a = 0; a + Tap::stride <= first.size(); a += Tap::stride) {
    for (size_t b = 0; b + Tap::stride <= second.size(); b += Tap::stride) {
      sum += first[a + Tap::gain + 1] * second[b + Tap::gain + 1] *
             bandCorrelation(1, first[a + Tap::delaySeconds] - second[b + Tap::delaySeconds]);
    }
  }
  return sum;
}

}  // namespace

void sumTaps(std::span<const double> direct, std::span<const double> reflections, std::span<double> sums) {
  for (int band = 0; band < layout::Bands::count; ++band) {
    double energy = 0;
    for (size_t at = Tap::gain + band; at < reflections.size(); at += Tap::stride)
      energy += reflections[at] * reflections[at];
    sums[Sums::reflectionEnergy + band] = energy;
  }
  sums[Sums::midDirect] = midProduct(direct, direct);
  sums[Sums::midCross] = 2 * midProduct(direct, reflections);
  sums[Sums::midReflections] = midProduct(reflections, reflections);
}

}  // namespace earshot::rays
