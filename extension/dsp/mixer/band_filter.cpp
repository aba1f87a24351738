// Designs and runs the linear-phase FIR filters at the two band edges.
#include "dsp/mixer/band_filter.h"

#include <numbers>
#include <numeric>

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {
namespace {

// Chosen by hand. It is most of the renderer's latency, and leaves the edge between low and mid about 200 Hz wide.
// Longer is steeper, but delays every sound and costs time.
constexpr double kHalfLengthSeconds = 1.0 / 150;

// A sinc under a power of the cosine window. A higher power is less steep, and leaks less far away.
std::vector<float> designLowPass(double cycles, int latencyFrames, double windowPower) {
  std::vector<float> taps(2 * (latencyFrames + 1));
  for (int n = -latencyFrames; n <= latencyFrames; ++n) {
    const double radians = 2 * std::numbers::pi * cycles * n;
    const double window = std::pow(std::cos(std::numbers::pi * n / taps.size()), windowPower);
    taps[latencyFrames + n] = window * (n == 0 ? 1 : std::sin(radians) / radians);
  }
  const double sum = std::accumulate(taps.begin(), taps.end(), 0.0);
  for (float& tap : taps) tap /= sum;
  return taps;
}

}  // namespace

int BandFilter::latencyFramesAt(int sampleRate) {
  return std::lround(2 * kHalfLengthSeconds * sampleRate / kFilterStep) * kFilterStep / 2 - 1;
}

BandFilter::BandFilter(int sampleRate)
    : latencyFrames_(latencyFramesAt(sampleRate)),
      lowPass_(designLowPass(cyclesPerFrame(layout::Bands::lowMidHz, sampleRate), latencyFrames_, 1)),
      highPass_(designLowPass(cyclesPerFrame(layout::Bands::midHighHz, sampleRate), latencyFrames_, 2)) {
  for (float& tap : highPass_) tap = -tap;
  highPass_[latencyFrames_] += 1;
  for (auto& plane : inputs_) plane.fill(History(lowPass_.size()));
}

void BandFilter::apply(const StereoPlanes& planes, Stereo& out) {
  for (int ear = 0; ear < kEars; ++ear) {
    for (int plane = 0; plane < kPlanes; ++plane) {
      std::copy_n(planes[plane][ear].samples, kBlockFrames, inputs_[plane][ear].advance());
    }
    float* sum = out[ear].samples;
    std::copy_n(inputs_[kFullBand][ear].block() - latencyFrames_, kBlockFrames, sum);
    signalKernels().addFiltered(inputs_[kLowDifference][ear].block(), lowPass_.data(), lowPass_.size(), sum);
    signalKernels().addFiltered(inputs_[kHighDifference][ear].block(), highPass_.data(), highPass_.size(), sum);
  }
}

}  // namespace earshot::dsp
