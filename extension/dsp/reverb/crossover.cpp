// Works out an elliptic crossover's allpass sections from Jacobi's elliptic functions.
#include "dsp/reverb/crossover.h"

#include <cmath>
#include <numbers>

namespace earshot::dsp {
namespace {

using std::numbers::pi;

double arithmeticGeometricMean(double a, double b) {
  for (int i = 0; i < 10; ++i) {
    const double mean = (a + b) / 2;
    b = std::sqrt(a * b);
    a = mean;
  }
  return a;
}

// Jacobi's θ1 over θ4, which is √k·sn.
double thetaRatio(double radians, double nome) {
  double numerator = 0;
  double denominator = 1;
  for (int m = 0; m < 8; ++m) {
    const double sign = m % 2 ? -1 : 1;
    numerator += 2 * sign * std::pow(nome, (m + 0.5) * (m + 0.5)) * std::sin((2 * m + 1) * radians);
    if (m > 0) denominator += 2 * sign * std::pow(nome, m * m) * std::cos(2 * m * radians);
  }
  return numerator / denominator;
}

}  // namespace

// The poles of such a filter lie on a circle, so its sections differ only in damping (Valenzuela and Constantinides).
AllpassPair designCrossover(double cycles, int sectionCount, double selectivity) {
  const double k = selectivity;
  const double nome = std::exp(-pi * arithmeticGeometricMean(1, std::sqrt(1 - k * k)) / arithmeticGeometricMean(1, k));
  AllpassPair pair{static_cast<float>(std::tan(pi * cycles)), sectionCount};
  for (int i = 0; i < sectionCount; ++i) {
    const double square = std::pow(thetaRatio(pi * (i + 1) / (2 * sectionCount + 1), nome), 2);
    pair.damping[i] = 2 * std::sqrt((1 - k * square) * (1 - square / k)) / (1 + square);
  }
  return pair;
}

// The mean of the two chains' delays.
double delayFramesOf(const AllpassPair& pair, double cycles) {
  const double warped = std::tan(pi * cycles), square = std::pow(warped / pair.warpedFrequency, 2);
  double delay = 1 / (1 + square);
  for (const double damping : std::span(pair.damping).first(pair.sectionCount))
    delay += damping * (1 + square) / (std::pow(1 - square, 2) + damping * damping * square);
  return delay * (1 + warped * warped) / (2 * pair.warpedFrequency);
}

}  // namespace earshot::dsp
