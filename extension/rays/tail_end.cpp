#include "rays/tail_end.h"

#include "rays/crossing.h"

namespace earshot::rays {
namespace {

namespace At = layout::Echogram;

// The end holds at most this share of a band, so the level stays that of the small detector.
constexpr double kMostShare = 0.1;
// No ray that is kept by lot gives more than one part in this many of what is still to come.
constexpr double kRaysPerNeper = 150;
// Slopes are fitted down to here.
const double kFaintestShare = std::pow(10, -0.1 * layout::DecayCurves::stepCount * layout::DecayCurves::stepDb);

constexpr int indexOf(int bin, int band) { return At::bins + 3 * bin + band; }

double totalOf(std::span<const double> echogram, int band) {
  double total = 0;
  for (int bin = 0; bin < At::binCount; ++bin) total += echogram[indexOf(bin, band)];
  return total;
}

}  // namespace

TailEnd::TailEnd(std::span<const double> rough, const Pair& pair, double firstSeconds) {
  const int firstBin = binOf(firstSeconds) + 1;
  const double straightMetres = distance(pair.source, pair.listener);
  const std::array totals{totalOf(rough, 0), totalOf(rough, 1), totalOf(rough, 2)};
  std::array<double, 3> toCome{};
  firstBins_.fill(At::binCount);
  for (int bin = At::binCount - 1; bin >= firstBin; --bin) {
    std::array<double, 3> worth{};
    for (int band = 0; band < 3; ++band) {
      const double after = toCome[band];
      toCome[band] += rough[indexOf(bin, band)];
      if (!(totals[band] > 1e-25) || toCome[band] > kMostShare * totals[band]) continue;
      firstBins_[band] = bin;
      worth[band] = kRaysPerNeper / std::max(after, kFaintestShare * totals[band]);
    }
    const double metres = straightMetres + startOfBin(bin) * pair.speedOfSound;
    worth_[bin] = Bands::read(worth.data()) * throughAir(pair.airPerMetre, metres);
  }
}

void TailEnd::splice(std::span<const double> fine, std::span<double> rough) const {
  const double midBefore = totalOf(rough, 1);
  for (int band = 0; band < 3; ++band) {
    for (int bin = firstBins_[band]; bin < At::binCount; ++bin) rough[indexOf(bin, band)] = fine[indexOf(bin, band)];
  }
  if (midBefore > 0) (Vec3::read(&rough[At::direction]) * (totalOf(rough, 1) / midBefore)).write(&rough[At::direction]);
}

}  // namespace earshot::rays
