// The running mean and variance of each span of an echogram.
#include "propagation/reverb/echogram_average.h"

#include <limits>

namespace earshot::rays {
namespace {

namespace At = layout::EchogramSpan;
static_assert(At::bins * At::count == layout::Echogram::binCount);

// Where an octave has less than this share of its energy in a span (−45 dB), its noise there is ignored, unless no
// octave has more. Chosen by hand, as the end of what T30 depends on.
constexpr double kAudibleShare = 3e-5;
// A span that is so faint in all octaves may be twice as noisy. Chosen by hand. Less keeps new sounds gathering for it.
constexpr double kFaintSpanFactor = 4;

// Keeps the values out of the denormals.
void scale(std::span<double> values, double factor) {
  for (double& value : values) value = std::abs(value) > 1e-100 ? value * factor : 0;
}

}  // namespace

EchogramAverage::EchogramAverage(std::span<double> echogram, std::span<double> spans)
    : echogram_(echogram), spans_(spans) {
  constexpr size_t kSpanSize = At::bins * layout::Echogram::stride;
  for (int span = 0; span < kSpans; ++span) {
    if (!takes(span)) continue;
    const double kept = 1 - shareOf(span);
    scale(echogram.subspan(span * kSpanSize, kSpanSize), kept);
    scale({rowOf(span) + At::energy, kOctaveCount}, kept);
    scale({rowOf(span) + At::transmitted, kOctaveCount}, kept);
    scale({rowOf(span) + At::variance, kOctaveCount}, kept * kept);
  }
}

double EchogramAverage::firstSecondsTaken() const {
  int span = 0;
  while (span < kSpans && !takes(span)) ++span;
  return span == 0 ? -std::numeric_limits<double>::infinity() : kFirstBinSeconds * (std::exp2(span / 2.0) - 1);
}

void EchogramAverage::add(int span, int32_t ray, double lateSeconds, const Octaves& energy, const Vec3& arrival,
                          bool isAirborne) {
  if (!std::isfinite(energy.sum())) return;
  const Octaves weighted = energy * shareOf(span);
  deposit(echogram_, lateSeconds, weighted, arrival);
  for (int octave = 0; octave < kOctaveCount && !isAirborne; ++octave)
    rowOf(span)[At::transmitted + octave] += weighted[octave];
  if (open_[span].ray != ray) closeSample(span);
  open_[span] = {ray, open_[span].energy + weighted};
}

void EchogramAverage::closeSample(int span) {
  const Octaves energy = std::exchange(open_[span], {}).energy;
  double* row = rowOf(span);
  for (int octave = 0; octave < kOctaveCount; ++octave) {
    row[At::energy + octave] += energy[octave];
    row[At::variance + octave] += static_cast<double>(energy[octave]) * energy[octave];
  }
}

// The effective sample size (Kish) of each span's noisiest octave.
void EchogramAverage::finish() {
  std::array<double, kOctaveCount> totals{};
  for (int span = 0; span < kSpans; ++span) {
    closeSample(span);
    for (int octave = 0; octave < kOctaveCount; ++octave) totals[octave] += rowOf(span)[At::energy + octave];
  }
  for (int span = 0; span < kSpans; ++span) {
    double* row = rowOf(span);
    double most = 0, fewestAudible = std::numeric_limits<double>::infinity();
    for (int octave = 0; octave < kOctaveCount; ++octave) {
      const double energy = row[At::energy + octave], variance = row[At::variance + octave];
      if (!(variance > 0)) continue;
      most = std::max(most, energy * energy / variance);
      if (energy > kAudibleShare * totals[octave]) fewestAudible = std::min(fewestAudible, energy * energy / variance);
    }
    row[At::samples] = std::isfinite(fewestAudible) ? fewestAudible : kFaintSpanFactor * most;
  }
}

}  // namespace earshot::rays
