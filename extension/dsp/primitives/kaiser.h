// The Kaiser window and a sinc under it, for designing FIR filters.
#pragma once

#include <cmath>
#include <numbers>

namespace earshot::dsp {

// Not normalised: its peak is I0(beta). `edge` runs from −1 to 1 across the window.
inline double kaiserWindow(double beta, double edge) {
  // The series of the Bessel function I0.
  const double x = beta * std::sqrt(1 - edge * edge);
  double sum = 1, term = 1;
  for (int k = 1; term > 1e-12 * sum; ++k) sum += term *= x * x / (4.0 * k * k);
  return sum;
}

// The low-pass with which a resampler interpolates. Its peak is 1, and it is zero at all other whole samples.
class KaiserSinc {
 public:
  KaiserSinc(double beta, double reachSamples)
      : beta_(beta), reachSamples_(reachSamples), peak_(kaiserWindow(beta, 0)) {}

  double operator()(double samples) const {
    const double edge = samples / reachSamples_, radians = std::numbers::pi * samples;
    if (std::abs(edge) >= 1) return 0;
    return (radians == 0 ? 1 : std::sin(radians) / radians) * kaiserWindow(beta_, edge) / peak_;
  }

 private:
  double beta_, reachSamples_, peak_;
};

}  // namespace earshot::dsp
