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

inline constexpr int kPickStrata = 2 * EchogramAverage::kSpans;
// Of a span's picks, unless the others are fewer. Chosen by hand. Less is noisier for a source beside a doorway or a
// pillar, round which they are in sight after all.
inline constexpr double kHiddenShare = 1.0 / 3;

// Leaves at most `most` of each span, by systematic sampling in proportion to their importance. `phase` is from 0 to 1.
template <typename Pick, typename Importance>
void thin(std::vector<Pick>& picks, double most, double phase, const Importance& importanceOf) {
  std::array<double, kPickStrata> counts{}, totals{}, quotas, sinceTaken;
  for (Pick& pick : picks) {
    ++counts[pick.stratum()];
    totals[pick.stratum()] += pick.importance = importanceOf(pick);
  }
  for (int seen = 0; seen < kPickStrata; seen += 2) {
    quotas[seen] = most - std::min(counts[seen + 1], kHiddenShare * most);
    quotas[seen + 1] = most - std::min(counts[seen], quotas[seen]);
  }
  for (int stratum = 0; stratum < kPickStrata; ++stratum)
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

// The same by their shares of the stratum's energy, each octave alike.
template <typename Pick>
void thinByEnergy(std::vector<Pick>& picks, double most, double phase) {
  std::array<Octaves, kPickStrata> perEnergy;
  for (const Pick& pick : picks) perEnergy[pick.stratum()] = perEnergy[pick.stratum()] + pick.energy() * pick.scale;
  for (Octaves& sums : perEnergy) sums = sums.map([](float sum) { return sum > 1e-30f ? 1 / sum : 0; });
  thin(picks, most, phase,
       [&](const Pick& pick) { return (pick.energy() * pick.scale * perEnergy[pick.stratum()]).sum(); });
}

}  // namespace earshot::rays
