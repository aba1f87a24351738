// The Kaiser window, for designing FIR filters.
#pragma once

#include <cmath>

namespace earshot::dsp {

// Not normalised: its peak is I0(beta). `edge` runs from −1 to 1 across the window.
inline double kaiserWindow(double beta, double edge) {
  // The series of the Bessel function I0.
  const double x = beta * std::sqrt(1 - edge * edge);
  double sum = 1, term = 1;
  for (int k = 1; term > 1e-12 * sum; ++k) sum += term *= x * x / (4.0 * k * k);
  return sum;
}

}  // namespace earshot::dsp
