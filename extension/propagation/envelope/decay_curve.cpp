// Integrates an octave backwards, continues it past the end of the trace, and reads times from it.
#include "propagation/envelope/decay_curve.h"

namespace earshot::rays {
namespace {

namespace At = layout::Echogram;

// Reverb that has not fallen by the end of the trace is continued at this rate: 60 dB a minute. Chosen by hand. Less
// adds more energy that no ray has shown.
constexpr double kSlowestNepersPerSecond = 0.23;

}  // namespace

DecayCurve::DecayCurve(std::span<const double> echogram, int octave, int endBin)
    : endBin_(endBin), nepersPerSecondBeyond_(kSlowestNepersPerSecond) {
  for (int bin = endBin - 1; bin >= 0; --bin)
    remaining_[bin] = remaining_[bin + 1] + echogram[At::stride * bin + At::energy + octave];
  const BinEdges& edges = binEdges();
  const int middle = endBin - At::binsPerDoubling / 2, start = middle - At::binsPerDoubling;
  const double late = remaining_[middle] / (edges[endBin] - edges[middle]);
  const double early = (remaining_[start] - remaining_[middle]) / (edges[middle] - edges[start]);
  // A far echo, after silence, does not go on.
  if (!(late > 0 && early > late / 2)) return;
  nepersPerSecondBeyond_ =
      std::max(kSlowestNepersPerSecond, std::log(early / late) / ((edges[endBin] - edges[start]) / 2));
  const double beyond = remaining_[middle] / std::expm1(nepersPerSecondBeyond_ * (edges[endBin] - edges[middle]));
  for (int bin = 0; bin <= endBin; ++bin) remaining_[bin] += beyond;
}

double DecayCurve::shareAfter(double seconds) const {
  const auto ends = std::span(binEdges()).subspan(1, endBin_);
  return remaining_[std::ranges::upper_bound(ends, seconds) - ends.begin()] / total();
}

double DecayCurve::secondsUntil(double share) const {
  const BinEdges& edges = binEdges();
  const double level = share * total();
  const auto after = std::span(remaining_).subspan(1, endBin_);
  const auto bin = std::ranges::partition_point(after, [&](double left) { return left > level; }) - after.begin();
  const double from = remaining_[bin];
  if (bin == endBin_) return edges[bin] + std::log(from / level) / nepersPerSecondBeyond_;
  const double to = remaining_[bin + 1];
  const double part = to > 0 ? std::log(from / level) / std::log(from / to) : 1 - level / from;
  return edges[bin] + part * (edges[bin + 1] - edges[bin]);
}

// Least squares over time, as ISO 3382 has it, on points that are 3 dB apart.
double DecayCurve::decaySeconds() const {
  constexpr double kFirstDb = -5, kStepDb = -3;
  constexpr int kSteps = 10;
  static const auto kShares = [] {
    std::array<double, kSteps + 1> shares{};
    for (int step = 0; double& share : shares) share = std::pow(10, (kFirstDb + step++ * kStepDb) / 10);
    return shares;
  }();
  const auto secondsAt = [&](int step) { return secondsUntil(kShares[step]); };
  const double first = secondsAt(0), middle = (first + secondsAt(kSteps)) / 2, half = middle - first;
  if (!(half > 0)) return 0;
  double moment = 0, from = -half;
  for (int step = 1; step <= kSteps; ++step) {
    const double to = secondsAt(step) - middle;
    moment += (to - from) * kStepDb * ((step - 0.5) * (from + to) / 2 + (to - from) / 12);
    from = to;
  }
  return -60 * (2 * half * half * half / 3) / moment;
}

}  // namespace earshot::rays
