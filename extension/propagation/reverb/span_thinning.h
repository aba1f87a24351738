// Picks a few of what might add to each span of an echogram, since each that is taken costs a cast.
#pragma once

#include <vector>

#include "geometry/sampling.h"
#include "propagation/reverb/echogram_average.h"

namespace earshot::rays {

// What both functions need of a pick. It stands for `scale` of its kind.
struct SpanPick {
  int span;
  float scale;
  // Those that seem to be behind a wall are thinned apart. They may be far more and far stronger than the others, which
  // would then hardly ever be picked.
  bool seemsHidden = false;
  float importance = 0;

  int stratum() const { return 2 * span + seemsHidden; }
};

using PerStratum = std::array<double, 2 * EchogramAverage::kSpans>;
// Of a span's picks, unless the others are few. Chosen by hand. Less is noisier for a source beside a doorway or a
// pillar, round which they are in sight after all.
inline constexpr double kMostHiddenShare = 1.0 / 3;

// Leaves at most `most` of each span, by systematic sampling in proportion to their importance within their stratum.
// `claims` share that number out between a span's two strata. `phase` is from 0 to 1.
template <typename Pick, typename Importance>
void thinStrata(std::vector<Pick>& picks, double most, double phase, const PerStratum& claims,
                const Importance& importanceOf) {
  PerStratum counts{}, totals{}, quotas, sinceTaken;
  for (Pick& pick : picks) {
    ++counts[pick.stratum()];
    totals[pick.stratum()] += pick.importance = importanceOf(pick);
  }
  for (size_t seen = 0, hidden = 1; seen < quotas.size(); seen += 2, hidden += 2) {
    const double share = claims[hidden] > 0 ? claims[hidden] / (claims[seen] + claims[hidden]) : 0;
    quotas[seen] = most - std::min(counts[hidden], most * std::min(share, kMostHiddenShare));
    quotas[hidden] = most - std::min(counts[seen], quotas[seen]);
  }
  for (size_t stratum = 0; stratum < totals.size(); ++stratum)
    totals[stratum] = totals[stratum] > 0 ? quotas[stratum] / totals[stratum] : 0;
  sinceTaken.fill(fraction(phase + most * kGoldenFraction));
  auto kept = picks.begin();
  for (Pick& pick : picks) {
    const int stratum = pick.stratum();
    const double chance = counts[stratum] > quotas[stratum] ? std::min(1.0, pick.importance * totals[stratum]) : 1;
    if (!((sinceTaken[stratum] += chance) >= 1)) continue;
    sinceTaken[stratum] -= 1;
    pick.scale /= static_cast<float>(chance);
    *kept++ = pick;
  }
  picks.erase(kept, picks.end());
}

// With all alike.
template <typename Pick>
void thin(std::vector<Pick>& picks, double most, double phase) {
  PerStratum counts{};
  for (const Pick& pick : picks) ++counts[pick.stratum()];
  thinStrata(picks, most, phase, counts, [](const Pick&) { return 1.f; });
}

// By their shares of the energy, each octave alike.
template <typename Pick>
void thinByEnergy(std::vector<Pick>& picks, double most, double phase) {
  const auto inverseOf = [](const Octaves& sums) {
    return sums.map([](float sum) { return sum > 1e-30f ? 1 / sum : 0; });
  };
  std::array<Octaves, std::tuple_size_v<PerStratum>> sums, perEnergy;
  for (const Pick& pick : picks) sums[pick.stratum()] = sums[pick.stratum()] + pick.energy() * pick.scale;
  PerStratum claims;
  for (size_t stratum = 0; stratum < sums.size(); ++stratum) {
    perEnergy[stratum] = inverseOf(sums[stratum]);
    claims[stratum] = (sums[stratum] * inverseOf(sums[stratum] + sums[stratum ^ 1])).sum();
  }
  thinStrata(picks, most, phase, claims,
             [&](const Pick& pick) { return (pick.energy() * pick.scale * perEnergy[pick.stratum()]).sum(); });
}

}  // namespace earshot::rays
