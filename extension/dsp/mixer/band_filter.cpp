// Designs and runs the FIR filter at the edge between the mid and the high band.
#include "dsp/mixer/band_filter.h"

#include <numbers>
#include <utility>

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {
namespace {

// What the rest of the renderer leaves of 3 ms. At a low rate a block is far longer anyway, so the filter may be too.
constexpr double kLatencySeconds = 0.0013;
constexpr int kMinLatencyFrames = 48;
// The filter rings on for longer than its latency, which makes its edge steeper. Chosen by hand: more gains little.
constexpr int kLengthInLatencies = 5;
// An error counts by the square of its distance from the edge in this unit, up to a limit, and more in the high band,
// which is nearly always the weaker. Chosen by hand: a smaller unit is more exact far from the edge, and less near it.
constexpr double kErrorUnitHz = 300, kFarthestHz = 2000, kHighBandWeight = 1.5;
// The frequencies at which the error is taken, for each tap.
constexpr int kPointsPerTap = 8;

// Levinson's recursion, for the symmetric Toeplitz matrix with this first row.
std::vector<double> solveToeplitz(std::span<const double> row, std::span<const double> right) {
  std::vector<double> forward(row.size()), solution(row.size());
  forward[0] = 1 / row[0];
  solution[0] = right[0] / row[0];
  for (size_t size = 1; size < row.size(); ++size) {
    double reflection = 0, missing = right[size];
    for (size_t i = 0; i < size; ++i) {
      reflection += row[size - i] * forward[i];
      missing -= row[size - i] * solution[i];
    }
    const double scale = 1 / (1 - reflection * reflection);
    for (size_t i = 0; 2 * i <= size; ++i) {
      const double first = forward[i], last = forward[size - i];
      forward[i] = scale * (first - reflection * last);
      forward[size - i] = scale * (last - reflection * first);
    }
    for (size_t i = 0; i <= size; ++i) solution[i] += missing * forward[size - i];
  }
  return solution;
}

}  // namespace

int BandFilter::latencyFramesAt(int sampleRate) {
  return std::max(static_cast<int>(kLatencySeconds * sampleRate), kMinLatencyFrames);
}

// The weighted least-squares fit to an ideal high-pass of that latency.
std::vector<float> BandFilter::design(int sampleRate) {
  const int latency = latencyFramesAt(sampleRate);
  const int length = (kLengthInLatencies * latency + kFilterStep - 1) / kFilterStep * kFilterStep;
  const double edgeHz = cyclesPerFrame(layout::Bands::midHighHz, sampleRate) * sampleRate;
  // The cosine transforms of the weights, over all frequencies and over the high band.
  std::vector<double> all(length), high(length);
  for (const auto& [fromHz, toHz] : {std::pair(0.0, edgeHz), std::pair(edgeHz, sampleRate / 2.0)}) {
    const int points = 1 + static_cast<int>(kPointsPerTap * length * (toHz - fromHz) / sampleRate);
    const double stepHz = (toHz - fromHz) / points;
    const bool isHigh = fromHz > 0;
    for (int point = 0; point < points; ++point) {
      const double hz = fromHz + (point + 0.5) * stepHz;
      const double units = std::min(std::abs(hz - edgeHz), kFarthestHz) / kErrorUnitHz;
      const double twiceCosine = 2 * std::cos(2 * std::numbers::pi * hz / sampleRate);
      double term = stepHz * (isHigh ? kHighBandWeight : 1) * (1 + units * units), before = term * twiceCosine / 2;
      for (int lag = 0; lag < length; ++lag, before = std::exchange(term, twiceCosine * term - before)) {
        all[lag] += term;
        if (isHigh) high[lag] += term;
      }
    }
  }
  std::vector<double> wanted(length);
  for (int tap = 0; tap < length; ++tap) wanted[tap] = high[std::abs(tap - latency)];
  const std::vector<double> taps = solveToeplitz(all, wanted);
  return {taps.begin(), taps.end()};
}

BandFilter::BandFilter(std::span<const float> highPass) : highPass_(highPass) {
  inputs_.fill(History(highPass_.size()));
}

void BandFilter::apply(const StereoPlanes& planes, Stereo& out) {
  out = planes[kFullBand];
  for (int ear = 0; ear < kEars; ++ear) {
    std::copy_n(planes[kHighDifference][ear].samples, kBlockFrames, inputs_[ear].advance());
    signalKernels().addFiltered(inputs_[ear].block(), highPass_.data(), highPass_.size(), out[ear].samples);
  }
}

}  // namespace earshot::dsp
