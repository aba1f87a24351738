// Times each block of one convolution, and prints JSON. tools/bench/convolution.ts reads it.
#include <cstdio>
#include <random>

#include "bench/clock.h"
#include "dsp/convolution/effect.h"
#include "dsp/convolution/resample.h"

namespace {

using namespace earshot::convolution;
using earshot::kBlockFrames;

constexpr double kMixRateHz = 48000;

double nowUs() { return earshot::bench::microsecondsOf(CLOCK_THREAD_CPUTIME_ID); }

std::vector<float> noise(size_t count, uint32_t seed) {
  std::mt19937 engine(seed);
  std::vector<float> samples(count);
  for (float& sample : samples) sample = engine() * 0x1p-31f - 1;
  return samples;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) {
    std::fputs("usage: convolution SECONDS RATE_HZ BLOCKS\n", stderr);
    return 2;
  }
  const double seconds = std::stod(arguments[1]), rateHz = std::stod(arguments[2]);
  const auto frames = static_cast<size_t>(seconds * rateHz);
  const std::vector<float> left = noise(frames, 1), right = noise(frames, 2), input = noise(2 * kBlockFrames, 3);
  const auto effect = std::make_shared<Effect>();
  effect->update(1, 0);
  const double beforeUs = nowUs();
  const auto response = std::make_shared<Response>(resampleResponse(left, rateHz, kMixRateHz),
                                                   resampleResponse(right, rateHz, kMixRateHz));
  effect->setResponse(response);
  std::printf("{\"prepareUs\": %f, \"blocksUs\": [", nowUs() - beforeUs);

  EffectInstance effectInstance(effect, 0);
  std::vector<float> output(input.size());
  // It does less until it has heard as much as the response is long.
  for (int block = -response->blocks; block < std::stoi(arguments[3]); ++block) {
    const double startUs = nowUs();
    effectInstance.process(input.data(), output.data());
    const double tookUs = nowUs() - startUs;
    if (block >= 0) std::printf("%s%.1f", block > 0 ? "," : "", tookUs);
  }
  std::puts("]}");
}
