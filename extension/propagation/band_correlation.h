// How far two taps add in phase, by the time between them.
#pragma once

#include <array>

#include "geometry/vec.h"
#include "layouts.h"

namespace earshot::rays {

// The borders of the bands, as far as they are measured.
inline constexpr double kBandBordersHz[] = {60, layout::Bands::lowMidHz, layout::Bands::midHighHz, 8000};

// Taps that are further apart add by their energies. It is four periods of the band's lowest frequency. Chosen by hand.
// Less misjudges the depth of a null.
inline constexpr double coherentSeconds(int band) { return 4 / kBandBordersHz[band]; }

// The autocorrelation of pink noise in a band, under Parzen's window, which keeps every sum positive.
inline double bandCorrelation(int band, double seconds) {
  // The steps of a table. Chosen by hand: each is at most a twentieth of a period.
  constexpr int kLags = 800;
  static const auto tables = [] {
    std::array<std::array<float, kLags + 1>, layout::Bands::count> values{};
    for (int each = 0; each < layout::Bands::count; ++each) {
      const double low = kBandBordersHz[each], high = kBandBordersHz[each + 1];
      double correlation = 1;
      for (int lag = 0; lag < kLags; ++lag) {
        const double share = static_cast<double>(lag) / kLags;
        const double window = share < 0.5 ? 1 - 6 * share * share * (1 - share) : 2 * std::pow(1 - share, 3);
        values[each][lag] = static_cast<float>(correlation * window);
        // It is a difference of two cosine integrals, and this is their slope.
        const double radiansPerHz = 2 * kPi * coherentSeconds(each) * (lag + 0.5) / kLags;
        correlation +=
            (std::cos(high * radiansPerHz) - std::cos(low * radiansPerHz)) / ((lag + 0.5) * std::log(high / low));
      }
    }
    return values;
  }();
  const double lag = std::abs(seconds) * (kLags / coherentSeconds(band));
  if (!(lag < kLags)) return 0;
  const int whole = static_cast<int>(lag);
  return tables[band][whole] + (tables[band][whole + 1] - tables[band][whole]) * (lag - whole);
}

}  // namespace earshot::rays
