// Integrates a triangle over each bin, and takes the rays' noise out of what it finds.
#include "propagation/envelope/projection.h"

namespace earshot::rays {
namespace {

namespace At = layout::Echogram;

// Rays differ in energy, so this many are about as noisy as one of equal rays would be. Chosen by hand: less renders
// noise as echoes, and more blurs an echo that few rays have found.
constexpr double kRaysPerSample = 2;

// A directional share fades in between these. Chosen by hand: a fainter one tilts the ears by under 2 dB, is mostly
// chance, and would cost three more feeds.
constexpr std::array kFaintShares = {0.2, 0.35};

// The area of the unit triangle to the left of `u`.
double areaUpTo(double u) {
  u = std::clamp(u, -1.0, 1.0);
  return 0.5 + u - 0.5 * u * std::abs(u);
}

// The mean of n random unit vectors has the squared length 1 / n.
Vec3 withoutChance(const Vec3& mean, double rays) {
  const double samples = std::max(rays / kRaysPerSample, 1.5), squared = dot(mean, mean);
  const double unbiased = (samples * squared - 1) / (samples - 1);
  const double share = std::sqrt(std::clamp(unbiased, 0.0, 1.0));
  const double kept = std::min((share - kFaintShares[0]) / (kFaintShares[1] - kFaintShares[0]), 1.0);
  return kept > 0 ? mean * (kept * share / std::sqrt(squared)) : Vec3{};
}

}  // namespace

Projector::Projector(std::span<const double> echogram, int endBin, const Octaves& totals, const TimeStretch& stretch) {
  const Octaves perTotal = totals.map([](float total) { return total > 0 ? 1 / total : 0; });
  bins_.reserve(endBin);
  for (int index = 0; index < endBin; ++index) {
    const double* row = &echogram[At::stride * index];
    if (!(row[At::rays] > 0)) continue;
    Bin bin{.from = stretch.of(binEdges()[index]), .to = stretch.of(binEdges()[index + 1])};
    const double perSecond = 1 / (bin.to - bin.from);
    bin.power = Octaves::read(row + At::energy) * perTotal * perSecond;
    bin.squaredPower = bin.power * bin.power * std::max(1 - kRaysPerSample / row[At::rays], 0.0);
    bin.rays = row[At::rays] * perSecond;
    bin.directions = {Vec3::read(row + At::bassDirection) * perSecond,
                      Vec3::read(row + At::trebleDirection) * perSecond};
    for (int octave = 0; octave < kOctaveCount; ++octave)
      bin.directedPower[octave >= At::bassOctaves] += row[At::energy + octave] * perSecond;
    bins_.push_back(bin);
  }
}

Projection Projector::at(double peakSeconds, double spacingSeconds) const {
  Projection sum;
  std::array<double, 2> directedEnergy{};
  const double perSpacing = 1 / spacingSeconds;
  auto bin = std::ranges::upper_bound(bins_, peakSeconds - spacingSeconds, {}, &Bin::to);
  for (; bin != bins_.end() && bin->from < peakSeconds + spacingSeconds; ++bin) {
    const double seconds = spacingSeconds * (areaUpTo((bin->to - peakSeconds) * perSpacing) -
                                             areaUpTo((bin->from - peakSeconds) * perSpacing));
    sum.energy = sum.energy + bin->power * seconds;
    sum.squared = sum.squared + bin->squaredPower * seconds;
    sum.rays += bin->rays * seconds;
    sum.binSeconds = bin->to - bin->from;
    for (int group = 0; group < 2; ++group) {
      sum.directions[group] = sum.directions[group] + bin->directions[group] * seconds;
      directedEnergy[group] += bin->directedPower[group] * seconds;
    }
  }
  for (int group = 0; group < 2; ++group) {
    if (directedEnergy[group] > 0)
      sum.directions[group] = withoutChance(sum.directions[group] * (1 / directedEnergy[group]), sum.rays);
  }
  return sum;
}

}  // namespace earshot::rays
