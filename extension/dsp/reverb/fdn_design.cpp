#include "dsp/reverb/fdn_design.h"

#include <random>

#include "dsp/primitives/denormals.h"
#include "dsp/reverb/fdn_balance.h"

namespace earshot::dsp {
namespace {

// Together 1.2 s, so the modes lie closer than 1 Hz.
constexpr double kShortestLineSeconds = 0.04;
constexpr double kLongestLineSeconds = 0.13;

bool isPrime(int number) {
  for (int divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return true;
}

}  // namespace

NetworkDesign designNetwork(int sampleRate) {
  // The engine's numbers are the same everywhere; those of the standard distributions are not.
  std::mt19937 engine;
  const auto random = [&] { return engine() / 4294967296.0; };
  const auto randomSign = [&] { return random() < 0.5 ? -1.0f : 1.0f; };

  NetworkDesign design;
  int frames = kBlockFrames;
  int totalFrames = 0;
  for (int i = 0; i < kLines; ++i) {
    const double seconds =
        kShortestLineSeconds * std::pow(kLongestLineSeconds / kShortestLineSeconds, (i + 0.6 * random()) / kLines);
    frames = std::max(frames + 1, static_cast<int>(seconds * sampleRate));
    while (!isPrime(frames)) ++frames;
    design[i] = {frames, randomSign(), {}};
    totalFrames += frames;
  }
  // Over 3,000 pulses a second reach the output, and sixteen times as many after each pass.
  for (int i = 0; i < kLines; ++i) {
    const int count = kMaxPulses * design[i].frames / totalFrames;
    const double spacing = static_cast<double>(design[i].frames) / count;
    // The first pulses take turns, so that the onset has no gap or clump.
    const int turn = (i * 7) % kLines;
    for (int pulse = 0; pulse < count; ++pulse) {
      const double place = pulse == 0 ? (turn + random()) / kLines : pulse + random();
      design[i].pulses.push_back({static_cast<int>(place * spacing), randomSign() * std::sqrt(float(spacing))});
    }
  }
  const FlushDenormals flushing;
  balanceNetwork(design, sampleRate);
  return design;
}

}  // namespace earshot::dsp
