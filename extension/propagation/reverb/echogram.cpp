// The times of an echogram's bins, and what is added to or read from all of them at once.
#include "propagation/reverb/echogram.h"

#include <numbers>

namespace earshot::rays {
namespace {

namespace At = layout::Echogram;

// A formula has no noise, so it counts as more rays than are ever traced.
constexpr double kExactRays = 1e6;

}  // namespace

const BinEdges& binEdges() {
  static const BinEdges edges = [] {
    BinEdges seconds;
    for (int bin = 0; bin <= At::binCount; ++bin)
      seconds[bin] = kFirstBinSeconds * (std::exp2(1.0 * bin / At::binsPerDoubling) - 1);
    return seconds;
  }();
  return edges;
}

Octaves totalEnergyOf(std::span<const double> echogram) {
  Octaves total;
  for (size_t at = At::energy; at < kEchogramSize; at += At::stride) total = total + Octaves::read(&echogram[at]);
  return total;
}

void mixEchograms(std::span<double> echogram, const Octaves& kept, std::span<const double> other, double share) {
  for (size_t at = 0; at < kEchogramSize; at += At::stride) {
    double* row = &echogram[at];
    const auto keep = [&](int first, int end, int direction) {
      double before = 0, after = 0;
      for (int octave = first; octave < end; ++octave) {
        double& energy = row[At::energy + octave];
        before += energy;
        // The floor keeps the values out of the denormals.
        after += energy = energy > 1e-100 ? energy * kept[octave] : 0;
      }
      (Vec3::read(row + direction) * (after > 0 ? after / before : 0)).write(row + direction);
    };
    keep(0, At::bassOctaves, At::bassDirection);
    keep(At::bassOctaves, kOctaveCount, At::trebleDirection);
    row[At::rays] *= kept.largest();
    for (size_t field = 0; field < At::stride; ++field) row[field] += share * other[at + field];
  }
}

void depositDecay(std::span<double> echogram, std::span<const double> decay) {
  namespace Decay = layout::ExponentialDecay;
  // −90 dB, far below where an envelope ends.
  constexpr double kLastShare = 1e-9;
  const Vec3 direction = Vec3::read(&decay[Decay::direction]);
  for (int octave = 0; octave < kOctaveCount; ++octave) {
    const double energy = decay[Decay::energy + octave];
    const double nepersPerSecond = 6 * std::numbers::ln10 / decay[Decay::decaySeconds + octave];
    if (!(energy > 0 && nepersPerSecond > 0 && std::isfinite(energy + nepersPerSecond))) continue;
    double left = 1;
    for (int bin = 0; bin < At::binCount && left > kLastShare; ++bin) {
      const double seconds = binEdges()[bin + 1] - decay[Decay::onsetSeconds];
      if (!(seconds > 0)) continue;
      const double leftAfter = std::exp(-nepersPerSecond * seconds), inBin = energy * (left - leftAfter);
      left = leftAfter;
      double* row = &echogram[At::stride * bin];
      double* directed = row + (octave < At::bassOctaves ? At::bassDirection : At::trebleDirection);
      row[At::energy + octave] += inBin;
      row[At::rays] = kExactRays;
      (Vec3::read(directed) + direction * inBin).write(directed);
    }
  }
}

}  // namespace earshot::rays
