// How far two taps add in phase, by the time between them.
#pragma once

#include <array>

#include "geometry/vec.h"
#include "layouts.h"

namespace earshot::rays {

// The borders of the bands, as far as they are measured.
inline constexpr double kBandBordersHz[] = {60, layout::Bands::lowMidHz, layout::Bands::midHighHz, 8000};

// Taps that are further apart add by their energies. It is two periods of the band's lowest frequency. Chosen by hand.
// Less overlooks interference there.
inline constexpr double coherentSeconds(int band) { return 2 / kBandBordersHz[band]; }

// The autocorrelation of pink noise in a band, under Bartlett's window, which keeps every sum positive.
inline double bandCorrelation(int band, double seconds) {
  // The steps of a table, and the frequencies that are summed for each. Both were chosen by hand: a step is at most a
  // twentieth of a period. More only take longer to tabulate.
  constexpr int kLags = 400, kFrequencies = 128;
  static const auto tables = [] {
    std::array<std::array<double, kLags + 1>, layout::Bands::count> values{};
    for (int each = 0; each < layout::Bands::count; ++each) {
      const double low = kBandBordersHz[each], high = kBandBordersHz[each + 1];
      for (int step = 0; step < kFrequencies; ++step) {
        const double hz = low * std::pow(high / low, (step + 0.5) / kFrequencies);
        for (int lag = 0; lag < kLags; ++lag) {
          values[each][lag] +=
              std::cos(2 * kPi * hz * coherentSeconds(each) * lag / kLags) * (kLags - lag) / kLags / kFrequencies;
        }
      }
    }
    return values;
  }();
  const double lag = std::abs(seconds) * (kLags / coherentSeconds(band));
  if (!(lag < kLags)) return 0;
  const int whole = static_cast<int>(lag);
  return std::lerp(tables[band][whole], tables[band][whole + 1], lag - whole);
}

}  // namespace earshot::rays
