// Joins neighbouring spans for as long as a test cannot tell their shares of the carried energy apart.
#include "propagation/reverb/tail_pooling.h"

#include <numeric>

namespace earshot::rays {
namespace {

namespace Bin = layout::Echogram;
namespace Span = layout::EchogramSpan;

// Shares differ if they are this many standard deviations apart. Chosen by hand. More flattens real changes of slope;
// less leaves more noise.
constexpr double kDifferentDeviations = 3;
// A span with this many samples is left as it was traced. Chosen by hand. More smooths away flutter.
constexpr double kTrustedSamples = 50;
// A pool reaches only as far as it needs for this many samples, which leave 0.4 dB of noise. Chosen by hand. More gives
// a span the share of much later ones, which is higher where the sound comes to run level.
constexpr double kPooledSamples = 100;
// A span is not pooled if fewer rays than this carry the energy, on average. Chosen by hand. Fewer are no steadier than
// what they would replace.
constexpr double kFewestCarryingRays = 8;
// They must also be this many times the span's own samples. In the open most of those that are left meet the source,
// and its share falls as they spread. Chosen by hand.
constexpr double kCarryingRaysPerSample = 6;
// Rays that are too few may hide any difference, so a pool never has more than this many times the energy that they
// brought. Chosen by hand. Less leaves more tails noisy.
constexpr double kLargestGain = 2;
// The early sound comes by a few paths, and is no even share of what all rays carry. So spans are pooled from this long
// after an octave's onset. The time is that of C80.
constexpr double kEarlySeconds = 0.08;
// A span that lies this many times further under the one before than the carried energy falls, still holds the end of a
// faster decay. Too few rays show that for a test to tell. Chosen by hand. More spreads it over the tail.
constexpr double kKneeRatio = 3;
constexpr int kCarriedStride = 2 * kOctaveCount;
// A span's direction counts this much in that of the next. Chosen by hand. More is steadier, and blurs a tail that
// moves.
constexpr double kDirectionPerSpan = 0.4;

double startOf(int bin) {
  static const auto starts = [] {
    std::array<double, Bin::binCount + 1> seconds;
    for (int index = 0; index <= Bin::binCount; ++index)
      seconds[index] = Bin::firstSeconds * (std::exp2(1.0 * index / Bin::binsPerDoubling) - 1);
    return seconds;
  }();
  return starts[bin];
}
double widthOf(int bin) { return startOf(bin + 1) - startOf(bin); }

// One octave of one or more spans. Its exposure is the seconds for which equally strong rays could have met the source,
// and the other two are sums of shares and of their variances, weighted by that.
struct Pool {
  Pool operator+(const Pool& other) const {
    return {exposure + other.exposure, shares + other.shares, variances + other.variances, carried + other.carried,
            traced + other.traced};
  }
  double share() const { return shares / exposure; }
  double samples() const { return variances > 0 ? shares * shares / variances : 0; }

  double exposure = 0, shares = 0, variances = 0;
  // The energy that all rays carried, over time, and that the source got.
  double carried = 0, traced = 0;
};

// It has no exposure where the span is to be left alone.
Pool poolOf(std::span<const double> spans, std::span<const double> carried, int span, int octave) {
  double energy = 0, variance = 0;
  for (int bin = span * Span::bins; bin < (span + 1) * Span::bins; ++bin) {
    energy += carried[bin * kCarriedStride + octave] * widthOf(bin);
    variance += carried[bin * kCarriedStride + kOctaveCount + octave] * widthOf(bin);
  }
  if (!(variance > 0)) return {};
  const double weight = energy / variance, *row = &spans[span * Span::stride + octave];
  const Pool pool{energy * weight, row[Span::energy] * weight, row[Span::variance] * weight * weight, energy,
                  row[Span::energy]};
  const double fewest = std::max(kFewestCarryingRays, kCarryingRaysPerSample * pool.samples());
  const bool isCarried = pool.exposure > fewest * widthOf(span * Span::bins) * Span::bins;
  return isCarried ? pool : Pool{};
}

// If their shares are the same, each has samples in proportion to its exposure. `a` is the earlier.
bool agree(const Pool& a, const Pool& b) {
  const Pool both = a + b;
  if (a.traced > 0 && b.share() > a.share() * kLargestGain * (1 + kDifferentDeviations / std::sqrt(a.samples())))
    return false;
  const double difference = a.share() - b.share();
  return difference * difference * a.exposure * b.exposure <=
         kDifferentDeviations * kDifferentDeviations * both.variances;
}

int firstLateSpan(std::span<const double> echogram, int octave) {
  const auto energyIn = [&](int bin) { return echogram[bin * Bin::stride + Bin::energy + octave]; };
  double left = 0;
  for (int bin = 0; bin < Bin::binCount; ++bin) left += layout::EnvelopeNode::onsetShare * energyIn(bin);
  int onset = 0, span = 0;
  while (onset + 1 < Bin::binCount && (left -= energyIn(onset)) > 0) ++onset;
  while (span < Span::count && startOf(span * Span::bins + Span::bins / 2) < startOf(onset) + kEarlySeconds) ++span;
  return span;
}

// One of a run of spans that agree, with its nearest neighbours there.
Pool pooledAt(std::span<const Pool> run, size_t index) {
  Pool pool = run[index];
  for (size_t away = 1; away < run.size() && pool.samples() < kPooledSamples; ++away) {
    if (away <= index) pool = pool + run[index - away];
    if (index + away < run.size()) pool = pool + run[index + away];
  }
  return pool;
}

// Marks the spans that it replaces.
void poolOctave(std::span<const double> spans, std::span<const double> carried, int octave, std::span<double> pooled,
                std::span<bool> isReplaced) {
  const int first = firstLateSpan(pooled, octave);
  std::array<Pool, Span::count> ofSpans;
  const auto isKnee = [&](int span, double share) {
    const double before = span > 0 ? spans[(span - 1) * Span::stride + Span::energy + octave] : 0;
    const double own = ofSpans[span].carried, fall = std::max(own / ofSpans[span + 1].carried, 1.0);
    return before > kKneeRatio * fall * share * own;
  };
  const auto replace = [&](int from, int end, double runShare) {
    from += isKnee(from, runShare);
    for (int span = from; span < end; ++span) {
      if (ofSpans[span].samples() >= kTrustedSamples) continue;
      const double share = pooledAt(std::span(ofSpans).subspan(from, end - from), span - from).share();
      for (int bin = span * Span::bins; bin < (span + 1) * Span::bins; ++bin)
        pooled[bin * Bin::stride + Bin::energy + octave] =
            share * carried[bin * kCarriedStride + octave] * widthOf(bin);
      isReplaced[span] = true;
    }
  };
  Pool run;
  int end = Span::count;
  for (int span = Span::count - 1; span >= first - 1; --span) {
    const Pool next = span < first ? Pool{} : (ofSpans[span] = poolOf(spans, carried, span, octave));
    if (next.exposure > 0 && run.exposure > 0 && agree(next, run)) {
      run = run + next;
      continue;
    }
    if (end - span > 2 && run.share() * run.carried < kLargestGain * run.traced) replace(span + 1, end, run.share());
    run = next;
    end = span + 1;
  }
}

// The octaves that share a direction.
struct Group {
  double energyIn(const double* row) const {
    return std::accumulate(row + Bin::energy + first, row + Bin::energy + end, 0.0);
  }

  int first, end, direction;
};

// Gives each replaced span the mean direction of its rays and of those round it.
void poolDirections(std::span<const double> echogram, const Group& group, std::span<const bool> isReplaced,
                    std::span<double> pooled) {
  std::array<Vec3, Span::count> directions;
  std::array<double, Span::count> rays{};
  for (int span = 0; span < Span::count; ++span) {
    if (!isReplaced[span]) continue;
    double energy = 0;
    for (int bin = span * Span::bins; bin < (span + 1) * Span::bins; ++bin) {
      const double* row = &echogram[bin * Bin::stride];
      energy += group.energyIn(row);
      rays[span] += row[Bin::rays];
      directions[span] = directions[span] + Vec3::read(row + group.direction);
    }
    directions[span] = energy > 0 ? directions[span] * (rays[span] / energy) : Vec3{};
  }
  for (int span = 0; span < Span::count; ++span) {
    if (!isReplaced[span]) continue;
    Vec3 direction = directions[span];
    double count = rays[span], weight = 1;
    for (int away = 1; away < Span::count; ++away) {
      weight *= kDirectionPerSpan;
      for (const int other : {span - away, span + away}) {
        if (other < 0 || other >= Span::count) continue;
        direction = direction + directions[other] * weight;
        count += rays[other] * weight;
      }
    }
    for (int bin = span * Span::bins; bin < (span + 1) * Span::bins; ++bin) {
      double* row = &pooled[bin * Bin::stride];
      (direction * (count > 0 ? group.energyIn(row) / count : 0)).write(row + group.direction);
      row[Bin::rays] = count / Span::bins;
    }
  }
}

}  // namespace

void blendCarriedEnergy(RayBatches batches, const SourceListenerPair& pair, const EchogramAverage& average,
                        std::span<double> carried) {
  const std::vector<double> shares = sharesOf(batches);
  const double straightMetres = distance(pair.source, batches[0]->origin);
  for (int bin = 0; bin < Bin::binCount; ++bin) {
    const double share = average.shareOf(bin / Span::bins), kept = 1 - share;
    if (!(share > 0)) continue;
    const double metres = straightMetres + pair.speedOfSound * (startOf(bin) + widthOf(bin) / 2);
    double* row = &carried[bin * kCarriedStride];
    for (int octave = 0; octave < kOctaveCount; ++octave) {
      // The floor keeps the values out of the denormals.
      const double factor = row[octave] > 1e-100 ? kept : 0;
      row[octave] *= factor;
      row[kOctaveCount + octave] *= factor * factor;
    }
    CarriedEnergy::Sums mean;
    for (size_t index = 0; index < batches.size(); ++index) {
      const CarriedEnergy::Sums* sums = batches[index]->carried.at(static_cast<float>(metres));
      if (!sums) continue;
      mean.energy = mean.energy + sums->energy * shares[index];
      mean.squares = mean.squares + sums->squares * (shares[index] * shares[index]);
    }
    const Octaves air = afterAir(Octaves::all(1), batches[0]->airPerMetre, metres);
    for (int octave = 0; octave < kOctaveCount; ++octave) {
      const double weight = share * air[octave];
      row[octave] += weight * mean.energy[octave];
      row[kOctaveCount + octave] += weight * weight * mean.squares[octave];
    }
  }
}

void poolTail(std::span<const double> echogram, std::span<const double> spans, std::span<const double> carried,
              std::span<double> pooled) {
  std::copy_n(echogram.begin(), kEchogramSize, pooled.begin());
  std::array<bool, Span::count> isReplaced{};
  for (int octave = 0; octave < kOctaveCount; ++octave) poolOctave(spans, carried, octave, pooled, isReplaced);
  poolDirections(echogram, {0, Bin::bassOctaves, Bin::bassDirection}, isReplaced, pooled);
  poolDirections(echogram, {Bin::bassOctaves, kOctaveCount, Bin::trebleDirection}, isReplaced, pooled);
}

}  // namespace earshot::rays
