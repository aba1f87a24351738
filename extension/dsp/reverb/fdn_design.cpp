// Picks the FDNs' delay lengths, signs and input pulses from a fixed seed.
#include "dsp/reverb/fdn_design.h"

#include <random>

#include "dsp/primitives/denormals.h"
#include "dsp/reverb/fdn_balance.h"

namespace earshot::dsp {
namespace {

// Chosen by hand. The lines add up to 1.2 s, so the modes lie closer than 1 Hz. Shorter lines sound metallic, and
// longer ones take more memory and spread the pulses thinner.
constexpr double kShortestLineSeconds = 0.04;
constexpr double kLongestLineSeconds = 0.13;
// Lengths rise geometrically, and each is moved at random by up to this share of a step. Chosen by hand: none leaves
// equal ratios, and a whole step lets two lines nearly coincide.
constexpr double kLengthJitter = 0.6;

bool isPrime(int number) {
  for (int divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return true;
}

}  // namespace

FdnDesign designFdn(int sampleRate) {
  // The generator's numbers are the same on every platform. Those of the standard distributions are not.
  std::mt19937 generator;
  const auto random = [&] { return generator() / 4294967296.0; };
  const auto randomSign = [&] { return random() < 0.5 ? -1.0f : 1.0f; };

  FdnDesign design;
  int frames = kBlockFrames;
  int totalFrames = 0;
  for (int i = 0; i < kFdnLines; ++i) {
    const double seconds = kShortestLineSeconds * std::pow(kLongestLineSeconds / kShortestLineSeconds,
                                                           (i + kLengthJitter * random()) / kFdnLines);
    frames = std::max(frames + 1, static_cast<int>(seconds * sampleRate));
    while (!isPrime(frames)) ++frames;
    design[i] = {frames, randomSign(), {}};
    totalFrames += frames;
  }
  // Over 3,000 pulses a second reach the output, and sixteen times as many after each pass.
  for (int i = 0; i < kFdnLines; ++i) {
    const int count = kMaxPulses * design[i].frames / totalFrames;
    const double spacing = static_cast<double>(design[i].frames) / count;
    // The lines' first pulses are staggered, so that the onset has no gap or clump.
    const int stagger = (i * 7) % kFdnLines;
    for (int pulse = 0; pulse < count; ++pulse) {
      const double place = pulse == 0 ? (stagger + random()) / kFdnLines : pulse + random();
      design[i].pulses.push_back({static_cast<int>(place * spacing), randomSign() * std::sqrt(float(spacing))});
    }
  }
  const FlushDenormals flushing;
  balanceFdn(design, sampleRate);
  return design;
}

}  // namespace earshot::dsp
