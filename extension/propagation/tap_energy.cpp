// Sums taps, with the interference of those that arrive close together.
#include "propagation/tap_energy.h"

#include <array>

#include "geometry/vec.h"
#include "layouts.h"

namespace earshot::rays {
namespace {

namespace Tap = layout::Tap;
namespace Sums = layout::TapSums;

// Taps that are further apart than this add by their energies. It is two periods of the mid band's lowest frequency,
// 250 Hz. Chosen by hand. Less overlooks interference there.
constexpr double kCoherentSeconds = 0.008;
// The steps of the table, and the frequencies that are summed for each. Both were chosen by hand: a step is a twentieth
// of a period at 2500 Hz. More only take longer to tabulate.
constexpr int kLags = 400;
constexpr int kFrequencies = 128;

// The autocorrelation of pink noise in the mid band, under Bartlett's window, which keeps every sum positive.
double correlationAt(double seconds) {
  static const auto table = [] {
    constexpr double low = layout::Bands::lowMidHz, high = layout::Bands::midHighHz;
    std::array<double, kLags + 1> values{};
    for (int step = 0; step < kFrequencies; ++step) {
      const double hz = low * std::pow(high / low, (step + 0.5) / kFrequencies);
      for (int lag = 0; lag < kLags; ++lag)
        values[lag] += std::cos(2 * kPi * hz * kCoherentSeconds * lag / kLags) * (kLags - lag) / kLags / kFrequencies;
    }
    return values;
  }();
  const double lag = std::abs(seconds) * (kLags / kCoherentSeconds);
  if (!(lag < kLags)) return 0;
  const int whole = static_cast<int>(lag);
  return table[whole] + (lag - whole) * (table[whole + 1] - table[whole]);
}

double midProduct(std::span<const double> first, std::span<const double> second) {
  double sum = 0;
  for (size_t a = 0; a + Tap::stride <= first.size(); a += Tap::stride) {
    for (size_t b = 0; b + Tap::stride <= second.size(); b += Tap::stride) {
      sum += first[a + Tap::gain + 1] * second[b + Tap::gain + 1] *
             correlationAt(first[a + Tap::delaySeconds] - second[b + Tap::delaySeconds]);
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
