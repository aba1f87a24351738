// Turns echograms into decay curves, by Schroeder's backward integration.
#include "propagation/reverb/echogram.h"

#include <array>
#include <numeric>

namespace earshot::rays {
namespace {

namespace In = layout::Echogram;
namespace Out = layout::DecayCurves;

// The late reverb begins when this share of its energy has come. Chosen by hand. Less lets one stray ray set the onset;
// more starts it late.
constexpr double kFirstShare = 0.02;
// Reverb that has not fallen by the end of the trace is continued at this rate: 60 dB a minute. Chosen by hand. Less
// adds more energy that no ray has shown.
constexpr double kSlowestNepersPerSecond = 0.23;

// The energy still to come at the start of each bin.
using Remaining = std::array<double, In::binCount + 1>;

const Remaining& binStarts() {
  static const Remaining starts = [] {
    Remaining seconds;
    for (int bin = 0; bin <= In::binCount; ++bin)
      seconds[bin] = kFirstBinSeconds * (std::exp2(1.0 * bin / In::binsPerDoubling) - 1);
    return seconds;
  }();
  return starts;
}

// Schroeder's curve for one band, with what the rays did not reach continued from the last two intervals.
class SchroederCurve {
 public:
  SchroederCurve(const Remaining& traced, int end) : remaining_(traced), end_(end) {
    const Remaining& starts = binStarts();
    const int middle = end - In::binsPerDoubling / 2, start = middle - In::binsPerDoubling;
    const double late = (traced[middle] - traced[end]) / (starts[end] - starts[middle]);
    const double early = (traced[start] - traced[middle]) / (starts[middle] - starts[start]);
    double beyond = 0;
    if (late > 0 && early > 0) {
      rate_ = std::max(kSlowestNepersPerSecond, std::log(early / late) / ((starts[end] - starts[start]) / 2));
      beyond = (traced[middle] - traced[end]) / std::expm1(rate_ * (starts[end] - starts[middle]));
    }
    for (int bin = 0; bin <= end; ++bin) remaining_[bin] += beyond - traced[end];
  }

  double total() const { return remaining_[0]; }

  // Each call must ask for a lower level than the last.
  double secondsUntil(double level) {
    const Remaining& starts = binStarts();
    while (bin_ < end_ && remaining_[bin_ + 1] > level) ++bin_;
    const double from = remaining_[bin_];
    if (bin_ == end_) return starts[end_] + std::log(from / level) / rate_;
    const double to = remaining_[bin_ + 1];
    const double share = to > 0 ? std::log(from / level) / std::log(from / to) : 1 - level / from;
    return starts[bin_] + share * (starts[bin_ + 1] - starts[bin_]);
  }

 private:
  Remaining remaining_;
  int end_;
  int bin_ = 0;
  double rate_ = kSlowestNepersPerSecond;
};

}  // namespace

void integrateDecay(std::span<const double> first, std::span<const double> second, double tracedSeconds,
                    std::span<double> curves) {
  std::ranges::fill(curves, 0);
  const Remaining& starts = binStarts();
  const int end =
      std::max<int>(2 * In::binsPerDoubling, std::ranges::upper_bound(starts, tracedSeconds) - starts.begin() - 1);
  const double stepRatio = std::pow(10, -Out::stepDb / 10.0);
  for (int band = 0; band < 3; ++band) {
    Remaining traced{};
    for (int bin = In::binCount - 1; bin >= 0; --bin) {
      const int at = In::stride * bin + In::energy;
      traced[bin] = traced[bin + 1] + (Octaves::read(&first[at]) + Octaves::read(&second[at])).inBand(band);
    }
    SchroederCurve curve(traced, end);
    if (!(curve.total() > 1e-30)) continue;
    curves[Out::energy + band] = curve.total();
    curves[Out::firstSeconds + band] = curve.secondsUntil(curve.total() * (1 - kFirstShare));
    double level = curve.total();
    for (int step = 0; step < Out::stepCount; ++step) {
      curves[Out::crossings + band * Out::stepCount + step] = curve.secondsUntil(level *= stepRatio);
    }
  }
  Vec3 direction{};
  for (size_t at = In::trebleDirection; at < kEchogramSize; at += In::stride)
    direction = direction + Vec3::read(&first[at]) + Vec3::read(&second[at]);
  const Octaves total = totalEnergyOf(first) + totalEnergyOf(second);
  const double treble = std::accumulate(total.values.begin() + In::bassOctaves, total.values.end(), 0.0);
  if (treble > 0) (direction * (1 / treble)).write(&curves[Out::direction]);
}

Octaves totalEnergyOf(std::span<const double> echogram) {
  Octaves total;
  for (size_t at = In::energy; at < kEchogramSize; at += In::stride) total = total + Octaves::read(&echogram[at]);
  return total;
}

}  // namespace earshot::rays
