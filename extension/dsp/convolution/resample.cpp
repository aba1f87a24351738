// A polyphase windowed-sinc resampler for impulse responses.
#include "dsp/convolution/resample.h"

#include <algorithm>
#include <cmath>

#include "dsp/convolution/kernels.h"
#include "dsp/primitives/kaiser.h"

namespace earshot::convolution {
namespace {

// A sinc under a Kaiser window, in samples of the lower rate: flat to 93 % of its Nyquist frequency, and 100 dB down
// from 107 %. A longer reach is steeper and slower, and a larger beta rejects more but is less steep.
constexpr double kReachSamples = 48;
constexpr double kKaiserBeta = 10;
// The filter is interpolated between this many phases. Chosen by hand: more are more exact, and slower to design.
constexpr double kPhasesPerSample = 512;

}  // namespace

std::vector<float> resampleResponse(std::span<const float> samples, double fromHz, double toHz) {
  if (fromHz == toHz || samples.empty()) return {samples.begin(), samples.end()};
  const double stride = fromHz / toHz;
  const double cutoff = std::min(1.0, 1 / stride);
  const int reach = kTapStep * static_cast<int>(std::ceil(kReachSamples / cutoff / kTapStep));
  const int tapCount = 2 * reach;
  const int phases = static_cast<int>(std::ceil(kPhasesPerSample * cutoff));
  const dsp::KaiserSinc windowedSinc(kKaiserBeta, kReachSamples);
  std::vector<float> taps;
  for (int phase = 0; phase <= phases; ++phase) {
    for (int tap = 0; tap < tapCount; ++tap) {
      const double distance = tap - (reach - 1) - static_cast<double>(phase) / phases;
      taps.push_back(static_cast<float>(stride * cutoff * windowedSinc(cutoff * distance)));
    }
  }

  const int margin = 2 * reach + 1;
  std::vector<float> padded(samples.size() + 2 * margin);
  std::ranges::copy(samples, padded.begin() + margin);
  std::vector<float> result(static_cast<size_t>((samples.size() + reach) / stride) + 1);
  for (int frame = -static_cast<int>(reach / stride); frame < std::ssize(result); ++frame) {
    const double position = frame * stride, whole = std::floor(position), finePhase = (position - whole) * phases;
    const int phase = std::min(static_cast<int>(finePhase), phases - 1);
    // What would ring before time zero is mirrored to after it. Dropping it would change the gain of a response that
    // starts at once, and keeping it would add latency.
    result[std::abs(frame)] += kernels().interpolate(&padded[margin + static_cast<int>(whole) - (reach - 1)],
                                                     &taps[phase * tapCount], tapCount, finePhase - phase);
  }
  return result;
}

}  // namespace earshot::convolution
