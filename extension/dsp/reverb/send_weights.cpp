// Fits a band's decay with the fixed decays of the FDNs, by least squares.
#include "dsp/reverb/send_weights.h"

#include <cmath>
#include <numbers>

#include "dsp/primitives/symmetric_system.h"

namespace earshot::dsp {
namespace {

constexpr double kAmplitudeNepersIn60Db = 3 * std::numbers::ln10;
// Between the RT60s of neighbouring FDNs. Chosen by hand: smaller fits better, but keeps more FDNs awake and covers a
// narrower range.
constexpr double kDecayRatio = 1.44;

// Each slope is fitted at this many times. Chosen by hand: more cost time for every table that is published.
constexpr int kFitPoints = 12;
// The fit reaches down by 44 dB. Chosen by hand, past the 35 dB that T30 spans: deeper fits the start less well.
constexpr double kFitNepers = kAmplitudeNepersIn60Db * 44 / 60;
// Keeps the weights small where many FDNs could share the work. Chosen by hand: larger fits less closely.
constexpr double kRidge = 1e-5;

using Weights = std::array<double, kFdnCount>;

struct Exponential {
  double power = 0;
  double nepersPerSecond = 0;
};

// Least squares on the relative error of the envelope, over the FDNs from `first` to `last`.
class EnvelopeFit {
 public:
  EnvelopeFit(int first, int last) : first_(first), system_{last - first + 1} {}

  void addPoint(double seconds, double amplitude, double importance) {
    Weights basis{};
    for (int i = 0; i < system_.size; ++i) basis[i] = std::exp(-fdnNepersPerSecond(first_ + i) * seconds) / amplitude;
    for (int i = 0; i < system_.size; ++i) {
      system_.right[i] += importance * basis[i];
      for (int j = i; j < system_.size; ++j) system_.matrix[i][j] += importance * basis[i] * basis[j];
    }
  }

  Weights solve() {
    Weights weights{};
    std::copy_n(system_.solve(kRidge).begin(), system_.size, weights.begin() + first_);
    return weights;
  }

 private:
  int first_;
  SymmetricSystem<kFdnCount> system_;
};

// The integral of the squared envelope over time.
double integralOf(const Weights& weights, int first, int last) {
  double integral = 0;
  for (int i = first; i <= last; ++i) {
    for (int j = first; j <= last; ++j) {
      integral += weights[i] * weights[j] / (fdnNepersPerSecond(i) + fdnNepersPerSecond(j));
    }
  }
  return integral;
}

}  // namespace

double fdnNepersPerSecond(int fdn) {
  static constexpr Weights kRates = [] {
    Weights rates{kAmplitudeNepersIn60Db / kShortestDecaySeconds};
    for (int i = 1; i < kFdnCount; ++i) rates[i] = rates[i - 1] / kDecayRatio;
    return rates;
  }();
  return kRates[fdn];
}

void fitSendWeights(const Slopes& slopes, int sampleRate, std::span<float, kFdnCount> weights) {
  std::ranges::fill(weights, 0.0f);
  double energy = 0;
  for (const Slope& slope : slopes) energy += slope.energy;
  if (energy == 0) return;

  std::array<Exponential, layout::TapTable::slopeCount> parts;
  int partCount = 0;
  int first = kFdnCount;
  int last = 0;
  for (const Slope& slope : slopes) {
    if (slope.energy <= 1e-9 * energy) continue;
    const double rate = std::clamp(kAmplitudeNepersIn60Db / slope.decaySeconds, fdnNepersPerSecond(kFdnCount - 1),
                                   fdnNepersPerSecond(0));
    parts[partCount++] = {2 * rate * slope.energy / energy, rate};
    // One FDN slower than the slope, and two faster: a second slower one would outlast it audibly.
    int slower = 2;
    while (fdnNepersPerSecond(slower) > rate) ++slower;
    first = std::min(first, slower - 2);
    last = std::max(last, slower);
  }

  EnvelopeFit fit(first, last);
  for (int part = 0; part < partCount; ++part) {
    for (int point = 0; point < kFitPoints; ++point) {
      const double nepers = kFitNepers * point / (kFitPoints - 1);
      const double seconds = nepers / parts[part].nepersPerSecond;
      double power = 0;
      for (int i = 0; i < partCount; ++i) power += parts[i].power * std::exp(-2 * parts[i].nepersPerSecond * seconds);
      fit.addPoint(seconds, std::sqrt(power), 1 / (1 + nepers));
    }
  }
  const Weights fitted = fit.solve();
  const double scale = std::sqrt(energy / (sampleRate * integralOf(fitted, first, last)));
  for (int i = first; i <= last; ++i) weights[i] = static_cast<float>(scale * fitted[i]);
}

}  // namespace earshot::dsp
