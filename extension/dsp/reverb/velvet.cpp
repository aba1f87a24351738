// Places a burst's pulses at random, and picks their signs so that what chance adds to its level cancels.
#include "dsp/reverb/velvet.h"

#include <numbers>

namespace earshot::dsp {
namespace {

// In one burst, by scale. A diffuse tail gets at least 1,700 pulses a second in each octave, before the allpasses.
// Chosen by hand: they are most of a bus's cost, and fewer make a tail from one side rough.
constexpr std::array<int, layout::EnvelopeNode::scaleCount> kPulseCounts = {6, 8, 12, 16, 24, 32, 48};

// Of the octave's noise, by lag. It is cut where it has fallen under a twentieth, which keeps the design quick.
std::vector<float> autocorrelationOf(const OctaveBand& band) {
  const double low = 2 * std::numbers::pi * band.lowCycles, high = 2 * std::numbers::pi * band.highCycles;
  std::vector<float> values{1};
  for (int lag = 1; high > low && lag * (high - low) < 40; ++lag)
    values.push_back((std::sin(high * lag) - std::sin(low * lag)) / ((high - low) * lag));
  return values;
}

}  // namespace

// Waves with the same sign in every pattern always sound together, so their cross terms would be a fixed error in the
// level. Each pulse takes the sign that brings those, and its own burst's, back towards zero.
Bursts designBursts(const OctaveBand& band, int scale, uint32_t seed) {
  const std::vector<float> correlations = autocorrelationOf(band);
  const auto overlap = [&](const Pulse& pulse, const std::vector<Pulse>& earlier) {
    double sum = 0;
    for (auto other = earlier.rbegin(); other != earlier.rend(); ++other) {
      const size_t lag = std::abs(pulse.delayFrames - other->delayFrames);
      if (lag >= correlations.size()) break;
      sum += 2 * pulse.gain * other->gain * correlations[lag];
    }
    return sum;
  };
  const int count = kPulseCounts[scale];
  const double frames = 2 * spacingSecondsOf(scale) * band.rateHz;
  Bursts bursts;
  std::array<double, kWaves> energies{}, ownTerms{};
  std::array<double, kDiffusePatterns> sharedTerms{};
  for (int index = 0; index < count; ++index) {
    for (int wave = 0; wave < kWaves; ++wave) {
      const uint32_t bits = scrambled(seed + 0x9e3779b9u * (index * kWaves + wave));
      const double place = (index + fractionOf(bits)) / count;
      Pulse pulse{static_cast<int>(std::lround(place * frames)),
                  std::sqrt(1 - std::abs(2.0f * static_cast<float>(place) - 1))};
      const double own = overlap(pulse, bursts[wave]);
      double shared = 0;
      for (int other = wave % kDiffusePatterns; other < kWaves; other += kDiffusePatterns)
        shared += other == wave ? 0 : overlap(pulse, bursts[other]);
      double& sharedSum = sharedTerms[wave % kDiffusePatterns];
      const double drift = own * ownTerms[wave] + shared * sharedSum;
      // A small drift is left to chance, or the signs would follow a rule, which is heard as colour.
      constexpr double kToleratedDrift = 0.05;
      const float sign = (std::abs(drift) > kToleratedDrift ? drift > 0 : bits & 1) ? -1 : 1;
      energies[wave] += pulse.gain * pulse.gain;
      ownTerms[wave] += sign * own;
      sharedSum += sign * shared;
      bursts[wave].push_back({pulse.delayFrames, sign * pulse.gain});
    }
  }
  for (int wave = 0; wave < kWaves; ++wave) {
    const double energy = std::max(energies[wave] + ownTerms[wave], energies[wave] / 4);
    for (Pulse& pulse : bursts[wave]) pulse.gain /= std::sqrt(energy);
  }
  return bursts;
}

}  // namespace earshot::dsp
