// Places a burst's pulses at random, and picks their signs so that what chance adds to its level cancels.
#include "dsp/reverb/velvet.h"

#include <numbers>
#include <numeric>

namespace earshot::dsp {
namespace {

constexpr int kScales = layout::EnvelopeNode::scaleCount;
// In one burst, by scale. Chosen by hand: they are most of a bus's cost, and fewer make a tail from one side rough.
constexpr std::array<int, kScales> kPulseCounts = {6, 8, 12, 16, 24, 32, 48};
// In one spread, by scale. Chosen by hand so that at least six waves sound at any moment of a diffuse tail.
constexpr std::array<int, kScales> kSpreadCounts = {1, 1, 1, 2, 3, 5, 8};

// Of the octave's noise, by lag. It is cut where it has fallen under a twentieth, which keeps the design quick.
std::vector<float> autocorrelationOf(const OctaveBand& band) {
  const double low = 2 * std::numbers::pi * band.lowCycles, high = 2 * std::numbers::pi * band.highCycles;
  std::vector<float> values{1};
  for (int lag = 1; high > low && lag * (high - low) < 40; ++lag)
    values.push_back((std::sin(high * lag) - std::sin(low * lag)) / ((high - low) * lag));
  return values;
}

// Waves with the same sign in every pattern always sound together, so their cross terms would be a fixed error in the
// level. Each pulse takes the sign that brings those, and its own burst's, back towards zero.
Bursts designBursts(const OctaveBand& band, std::span<const float> correlations, int scale, uint32_t seed) {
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

double energyOf(std::vector<Pulse> pulses, std::span<const float> correlations) {
  std::ranges::stable_sort(pulses, {}, &Pulse::delayFrames);
  double energy = 0;
  for (auto pulse = pulses.begin(); pulse != pulses.end(); ++pulse) {
    for (auto later = pulse; later != pulses.end(); ++later) {
      const size_t lag = later->delayFrames - pulse->delayFrames;
      if (lag >= correlations.size()) break;
      energy += (later == pulse ? 1 : 2) * pulse->gain * later->gain * correlations[lag];
    }
  }
  return energy;
}

// From −1 to 1: the place that has this share of a triangle's area before it.
double quantileOfTriangle(double share) {
  return share < 0.5 ? std::sqrt(2 * share) - 1 : 1 - std::sqrt(2 - 2 * share);
}

// Pulses of equal energy. The finishing bursts widen their triangle to that of the scale.
Bursts placeSpreads(const OctaveBand& band, int scale, uint32_t seed) {
  const double wide = spacingSecondsOf(scale) * band.rateHz,
               narrow = spacingSecondsOf(finishingScaleOf(scale)) * band.rateHz;
  const int count = kSpreadCounts[scale];
  Bursts spreads;
  for (int index = 0; index < count; ++index) {
    const auto bitsOf = [&](int wave) { return scrambled(seed + 0x9e3779b9u * (index * kWaves + wave)); };
    std::array<int, kWaves> order;
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int wave) { return scrambled(bitsOf(wave)); });
    for (int rank = 0; rank < kWaves; ++rank) {
      const uint32_t bits = bitsOf(order[rank]);
      const double place = quantileOfTriangle((index * kWaves + rank + fractionOf(bits)) / (count * kWaves));
      const double offset = std::clamp(place * std::sqrt(wide * wide - narrow * narrow), narrow - wide, wide - narrow);
      spreads[order[rank]].push_back({static_cast<int>(std::lround(wide - narrow + offset)),
                                      (bits & 1 ? -1 : 1) / std::sqrt(1.0f * count * kWaves)});
    }
  }
  return spreads;
}

// How far chance has moved the level of the waves that share a pattern, and of each alone, as a share of its energy.
double levelErrorOf(const Bursts& spreads, const Bursts& finishing, int pattern, std::span<const float> correlations) {
  std::vector<Pulse> all;
  double apart = 0;
  for (int wave = pattern; wave < kWaves; wave += kDiffusePatterns) {
    std::vector<Pulse> own;
    for (const Pulse& first : spreads[wave]) {
      for (const Pulse& second : finishing[wave])
        own.push_back({first.delayFrames + second.delayFrames, first.gain * second.gain});
    }
    all.insert(all.end(), own.begin(), own.end());
    apart += energyOf(std::move(own), correlations);
  }
  return std::abs(kDiffusePatterns * apart - 1) + std::abs(kDiffusePatterns * energyOf(all, correlations) - 1);
}

// A pulse changes its sign wherever that brings the level nearer, as in a burst.
Bursts designSpreads(const OctaveBand& band, std::span<const float> correlations, int scale, const Bursts& finishing,
                     uint32_t seed) {
  // A tenth of a decibel in each of the two levels.
  constexpr double kToleratedError = 0.05;
  Bursts spreads = placeSpreads(band, scale, seed);
  for (int pattern = 0; pattern < kDiffusePatterns; ++pattern) {
    double error = levelErrorOf(spreads, finishing, pattern, correlations);
    for (int wave = pattern; wave < kWaves; wave += kDiffusePatterns) {
      for (auto pulse = spreads[wave].begin(); pulse != spreads[wave].end() && error > kToleratedError; ++pulse) {
        pulse->gain = -pulse->gain;
        const double flipped = levelErrorOf(spreads, finishing, pattern, correlations);
        if (flipped >= error) pulse->gain = -pulse->gain;
        error = std::min(error, flipped);
      }
    }
  }
  return spreads;
}

}  // namespace

std::vector<Velvet> designVelvet(const OctaveBand& band, uint32_t seed) {
  const std::vector<float> correlations = autocorrelationOf(band);
  std::vector<Velvet> scales(kScales);
  for (int scale = 0; scale < kScales; ++scale) {
    auto& [bursts, spreads] = scales[scale];
    bursts = designBursts(band, correlations, scale, scrambled(seed + scale));
    if (scale <= kFinishingScale)
      spreads.fill({{0, 1 / std::sqrt(1.0f * kWaves)}});
    else
      spreads = designSpreads(band, correlations, scale, scales[kFinishingScale].bursts, scrambled(~(seed + scale)));
  }
  return scales;
}

}  // namespace earshot::dsp
