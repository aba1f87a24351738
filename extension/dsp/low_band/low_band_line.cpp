// Reduces a voice's rate, filters its low band, and reads that for a tap.
#include "dsp/low_band/low_band_line.h"

#include <numbers>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace earshot::dsp {
namespace {

// The longest filter, at just under twice the lowest reduced rate, has about 150 taps.
constexpr int kMaxTaps = 256;

// Of halving the rate and doubling it again.
int conversionFrames(const LowRate& rate) { return 3 * (rate.factor() - 1); }

// A sinc under a cosine window, from its middle on.
std::vector<float> designLowPass(double cycles, int halfLength) {
  std::vector<float> taps(halfLength + 1);
  for (int n = 0; n <= halfLength; ++n) {
    const double radians = 2 * std::numbers::pi * cycles * n;
    const double window = std::cos(std::numbers::pi * n / (2 * (halfLength + 1)));
    taps[n] = window * (n == 0 ? 1 : std::sin(radians) / radians);
  }
  const double sum = 2 * std::accumulate(taps.begin(), taps.end(), 0.0) - taps[0];
  for (float& tap : taps) tap /= sum;
  return taps;
}

}  // namespace

LowBandLine::LowBandLine(int maxDelayFrames, int alignedFrames, int sampleRate)
    : rate_(sampleRate),
      halfLength_((static_cast<int>(kLookAheadSeconds * sampleRate) + alignedFrames - conversionFrames(rate_)) /
                      rate_.factor() -
                  kMarginFrames),
      offsetFrames_(alignedFrames - conversionFrames(rate_) - halfLength_ * rate_.factor()),
      taps_(designLowPass(cyclesPerFrame(layout::Bands::lowMidHz * rate_.factor(), sampleRate), halfLength_)),
      filterPast_(2 * halfLength_),
      ring_(maxDelayFrames / rate_.factor() + 2 * kMarginFrames + 2, rate_.blockFrames()) {
  if (filterPast_.size() > kMaxTaps) throw std::logic_error("the low band's filter is too long");
}

void LowBandLine::continueFrom(const LowBandLine& shorter, int frames) {
  pasts_ = shorter.pasts_;
  std::ranges::copy(shorter.filterPast_, filterPast_.begin());
  ring_.copyNewest(shorter.ring_, frames / rate_.factor());
}

void LowBandLine::write(const float* samples) {
  const LowBandKernels& kernels = lowBandKernels();
  // Each stage writes straight after the past of the next.
  constexpr int kHalvedFrames = kBinomialPastFrames + kBlockFrames / 2;
  std::array<float, 2 * kHalvedFrames> halved;
  float unfiltered[kMaxTaps + kBlockFrames];
  float* last = std::ranges::copy(filterPast_, unfiltered).out;
  if (rate_.halvings == 0) std::copy_n(samples, kBlockFrames, last);
  for (int stage = 1; stage <= rate_.halvings; ++stage) {
    const int frames = kBlockFrames >> stage;
    float* out = stage == rate_.halvings ? last : halved.data() + stage % 2 * kHalvedFrames + kBinomialPastFrames;
    kernels.halveRate(std::exchange(samples, out), frames, out);
    if (out == last) break;
    for (int i = 0; i < kBinomialPastFrames; ++i)
      out[i - kBinomialPastFrames] = std::exchange(pasts_[stage - 1][i], out[frames - kBinomialPastFrames + i]);
  }
  std::copy_n(unfiltered + rate_.blockFrames(), filterPast_.size(), filterPast_.begin());
  kernels.filter(last, taps_.data(), halfLength_, rate_.blockFrames(), ring_.advance());
  ring_.commit();
}

DelayCurve LowBandLine::ageOf(const DelayCurve& delay) const {
  const double least = kMarginFrames * rate_.factor();
  const double first = delay.frames + offsetFrames_;
  const double last = first + (delay.rate + delay.curvature * kBlockFrames) * kBlockFrames;
  if (std::min(first, last) >= least) return {first, delay.rate, delay.curvature};
  return {std::max(first, least), (std::max(last, least) - std::max(first, least)) / kBlockFrames, 0};
}

void LowBandLine::prefetch(const DelayCurve& age) const {
  const int frames = std::min((static_cast<int>(age.frames) >> rate_.halvings) + 1, ring_.frames());
  dsp::prefetch(ring_.delayed(frames), rate_.blockFrames());
}

void LowBandLine::read(const DelayCurve& age, float* out) const {
  const int factor = rate_.factor();
  // A whole turn of the ring keeps the position above zero.
  const double start = ring_.frames() + ring_.head() - age.frames / factor;
  lowBandKernels().read({ring_.data(), ring_.frames(), start, 1 - age.rate, -age.curvature * factor},
                        rate_.blockFrames(), out);
}

float lateLowDifference(float mid, float difference, double lateSeconds) {
  // Where the low band begins for every measurement.
  constexpr double kLowestHz = 60, kEdgeHz = layout::Bands::lowMidHz;
  // Out of phase, a small difference would need a large gain, which ripples the band by more than it mends. Chosen by
  // hand.
  constexpr float kMostLateFactor = 2;
  if (!(lateSeconds > 1e-6)) return difference;
  const double radiansPerHz = 2 * std::numbers::pi * lateSeconds;
  const double correlation =
      (std::sin(kEdgeHz * radiansPerHz) - std::sin(kLowestHz * radiansPerHz)) / ((kEdgeHz - kLowestHz) * radiansPerHz);
  // The root nearer to zero, of mid² + 2·mid·gain·correlation + gain² = low².
  const double low = mid + difference, along = mid * correlation;
  const double root = std::sqrt(std::max(along * along + low * low - static_cast<double>(mid) * mid, 0.0));
  const float most = kMostLateFactor * std::abs(difference);
  return std::clamp(static_cast<float>(std::copysign(root, along) - along), -most, most);
}

}  // namespace earshot::dsp
