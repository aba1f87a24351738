// Picks a few of what might add to each span of an echogram, since each that is taken costs a cast.
#pragma once

#include <vector>

#include "geometry/sampling.h"
#include "propagation/reverb/echogram_average.h"

namespace earshot::rays {

// What both functions need of a pick. It stands for `scale` of its kind.
struct SpanPick {
  int span;
  float scale, importance = 0;
};

// Leaves at most `most` of each span, by systematic sampling in proportion to their importance. `phase` is from 0 to 1.
template <typename Pick, typename Importance>
void thin(std::vector<Pick>& picks, double most, double phase, const Importance& importanceOf) {
  std::array<double, EchogramAverage::kSpans> counts{}, totals{}, sinceTaken;
  for (Pick& pick : picks) {
    ++counts[pick.span];
    totals[pick.span] += pick.importance = importanceOf(pick);
  }
  for (double& total : totals) total = total > 0 ? most / total : 0;
  sinceTaken.fill(fraction(phase + most * kGoldenFraction));
  auto kept = picks.begin();
  for (Pick& pick : picks) {
    const double chance = counts[pick.span] > most ? std::min(1.0, pick.importance * totals[pick.span]) : 1;
    if (!((sinceTaken[pick.span] += chance) >= 1)) continue;
    sinceTaken[pick.span] -= 1;
    pick.scale /= static_cast<float>(chance);
    *kept++ = pick;
  }
  picks.erase(kept, picks.end());
}

// The same by their shares of the span's energy, each octave alike.
template <typename Pick>
void thinByEnergy(std::vector<Pick>& picks, double most, double phase) {
  std::array<Octaves, EchogramAverage::kSpans> perEnergy;
  for (const Pick& pick : picks) perEnergy[pick.span] = perEnergy[pick.span] + pick.energy() * pick.scale;
  for (Octaves& sums : perEnergy) sums = sums.map([](float sum) { return sum > 1e-30f ? 1 / sum : 0; });
  thin(picks, most, phase, [&](const Pick& pick) { return (pick.energy() * pick.scale * perEnergy[pick.span]).sum(); });
}

}  // namespace earshot::rays
