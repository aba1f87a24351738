// Crossfades from the last gains towards the wanted ones: first the direct sound by itself, and then the reflections by
// their sum with it. Both sets of gains are summed at the new delays, so interference holds no crossfade back. Where
// that is limited too, one factor on all the taps does it.
#include "propagation/motion/tap_slew.h"

#include <limits>
#include <vector>

#include "propagation/band_correlation.h"

namespace earshot::rays {
namespace {

namespace Tap = layout::Tap;
namespace Query = layout::SlewQuery;
namespace Played = layout::PlayedTaps;

constexpr int kBands = layout::Bands::count;
// 80 dB under free field. A quieter sound is not slewed, and rises as if from 40 dB under free field. So does any that
// is under the latter when a door opens. Both were chosen by hand: lower limits make a heavy door slow to open.
constexpr double kSilentEnergy = 1e-8, kOnsetEnergy = 1e-4;
// Shares of the strongest tap's amplitude in a band. A weaker tap does not count in that band's sum, and a lost one
// that is weaker in every band is dropped. Chosen by hand. Less sums more pairs, and keeps more taps sounding.
constexpr double kCountedShare = 0.03, kDroppedShare = 0.03;
// The most taps that count in the sum. Chosen by hand: with more than this many alike, no one of them makes a step.
constexpr size_t kMaxCounted = 12;
// They find the share of a crossfade to a millionth, which a fall of 100 dB needs.
constexpr int kBisections = 20;

using Gains = std::array<double, kBands>;

struct Entry {
  double strength(int band) const { return std::max(before[band], wanted[band]); }

  // The wanted row, or the played one of a lost tap.
  double* row = nullptr;
  bool isLost = false, isDirect = false;
  // Against free field.
  Gains before{}, wanted{}, gain{};
  double lastDelaySeconds = 0;
};

class BandSlew {
 public:
  BandSlew(std::span<const double> query, std::span<Entry> entries, int band)
      : query_(query), entries_(entries), band_(band) {
    counted_.reserve(entries.size());
  }

  // Sets the band's gains. Returns whether they differ from the wanted ones.
  bool run() {
    crossfade(true);
    crossfade(false);
    if (query_[Query::limitsInterference] != 0) limitInterference();
    return isHeld_;
  }

  // The factor on the energy, or its inverse for a fall. What is not slewed does not count.
  double change() const {
    const double from = isOnset() ? kOnsetEnergy : last_;
    return now_ > from ? now_ / from : isOnset() ? 1 : from / std::max(now_, kSilentEnergy);
  }
  // Of the new amplitude, what is not slewed.
  double onsetShare() const { return isOnset() ? std::sqrt(kOnsetEnergy / std::max(now_, kOnsetEnergy)) : 0; }

 private:
  bool isOnset() const { return last_ < kSilentEnergy || (isOpening(last_) && now_ > last_); }
  bool isOpening(double last) const { return query_[Query::isOpening] != 0 && last < kOnsetEnergy; }

  double limited(double wanted, double last, double fall, double rise) const {
    const double highest = last < kSilentEnergy || isOpening(last) ? kOnsetEnergy * query_[Query::step] : last * rise;
    return std::clamp(wanted, last < kSilentEnergy ? 0 : last / fall, highest);
  }

  void countStrongest(bool isDirect) {
    counted_.clear();
    double strongest = 0;
    for (const Entry& entry : entries_) {
      if (!entry.isDirect && isDirect) continue;
      counted_.push_back(&entry);
      strongest = std::max(strongest, entry.strength(band_));
    }
    const auto strengthOf = [&](const Entry* entry) { return entry->strength(band_); };
    std::erase_if(counted_, [&](const Entry* entry) { return strengthOf(entry) < kCountedShare * strongest; });
    if (counted_.size() <= kMaxCounted) return;
    std::ranges::nth_element(counted_, counted_.begin() + kMaxCounted, std::greater(), strengthOf);
    counted_.resize(kMaxCounted);
  }

  // Calls `add` with each pair of counted taps that interfere, and with the weight of their product in the energy.
  template <typename Delay, typename Add>
  void forPairs(const Delay& delayOf, const Add& add) const {
    for (size_t first = 0; first < counted_.size(); ++first) {
      const Entry& a = *counted_[first];
      add(a, a, 1.0);
      for (size_t second = 0; second < first; ++second) {
        const Entry& b = *counted_[second];
        if (const double correlation = bandCorrelation(band_, delayOf(a) - delayOf(b))) add(a, b, 2 * correlation);
      }
    }
  }
  static double newDelayOf(const Entry& entry) { return entry.row[Tap::delaySeconds]; }

  // Sets the gains of the direct taps, or of the others.
  void crossfade(bool isDirect) {
    countStrongest(isDirect);
    const double share = shareOf(isDirect);
    for (Entry& entry : entries_) {
      if (entry.isDirect == isDirect) entry.gain[band_] = std::lerp(entry.before[band_], entry.wanted[band_], share);
    }
  }

  double shareOf(bool isDirect) {
    // The energy is `start + share × (2 × slope + share × curve)`.
    double last = 0, start = 0, slope = 0, curve = 0;
    const auto from = [&](const Entry& entry) {
      return (entry.isDirect == isDirect ? entry.before : entry.gain)[band_];
    };
    const auto change = [&](const Entry& entry) {
      return entry.isDirect == isDirect ? entry.wanted[band_] - entry.before[band_] : 0;
    };
    forPairs(newDelayOf, [&](const Entry& a, const Entry& b, double weight) {
      last += weight * a.before[band_] * b.before[band_];
      start += weight * from(a) * from(b);
      slope += weight * (from(a) * change(b) + change(a) * from(b)) / 2;
      curve += weight * change(a) * change(b);
    });
    const auto energyAt = [&](double share) { return start + share * (2 * slope + share * curve); };
    double rise = query_[Query::step], fall = rise;
    if (!isDirect) {
      rise = std::min(rise, query_[Query::reflectionStep] * std::max(directChange_, 1.0));
      fall = std::min(fall, query_[Query::reflectionStep] / std::min(directChange_, 1.0));
    }
    const double wanted = energyAt(1);
    const double limit = limited(wanted, last, fall, rise);
    std::tie(last_, now_) = std::pair(last, limit);
    if (isDirect)
      directChange_ = last < kSilentEnergy ? std::numeric_limits<double>::max() : std::max(limit / last, 1e-30);
    if (limit == wanted || curve == 0) return 1;
    isHeld_ = true;
    double within = 0, beyond = 1;
    for (int step = 0; step < kBisections; ++step) {
      const double share = (within + beyond) / 2;
      ((energyAt(share) > limit) == (wanted > limit) ? beyond : within) = share;
    }
    return beyond;
  }

  // Keeps the sum within a step of what was last played, at the delays that it was played with.
  void limitInterference() {
    double last = 0, now = 0;
    forPairs(
        [](const Entry& entry) { return entry.lastDelaySeconds; },
        [&](const Entry& a, const Entry& b, double weight) { last += weight * a.before[band_] * b.before[band_]; });
    forPairs(newDelayOf,
             [&](const Entry& a, const Entry& b, double weight) { now += weight * a.gain[band_] * b.gain[band_]; });
    if (last < kSilentEnergy || !(now > 0)) return;
    const double limit = limited(now, last, query_[Query::step], query_[Query::step]);
    std::tie(last_, now_) = std::pair(last, limit);
    if (limit == now) return;
    isHeld_ = true;
    for (Entry& entry : entries_) entry.gain[band_] *= std::sqrt(limit / now);
  }

  std::span<const double> query_;
  std::span<Entry> entries_;
  int band_;
  std::vector<const Entry*> counted_;
  // The factor on the direct sound's energy. The reflections may follow it.
  double directChange_ = 1;
  // The energy of the sum, before and after.
  double last_ = 0, now_ = 0;
  bool isHeld_ = false;
};

Gains freeGainOf(const double* values) {
  return {std::max(values[0], 1e-30), std::max(values[1], 1e-30), std::max(values[2], 1e-30)};
}

Gains relativeGainOf(const double* row, const Gains& free) {
  return {row[Tap::gain] / free[0], row[Tap::gain + 1] / free[1], row[Tap::gain + 2] / free[2]};
}

}  // namespace

bool slewTaps(std::span<double> query, const WantedTaps& wanted, std::span<double> played) {
  const Gains free = freeGainOf(&query[Query::freeGain]);
  std::vector<Entry> entries;
  entries.reserve(layout::TapTable::maxTaps);
  for (const bool isDirect : {true, false}) {
    const std::span<double> rows = isDirect ? wanted.direct : wanted.reflections;
    for (size_t at = 0; at + Tap::stride <= rows.size(); at += Tap::stride) {
      const Gains gain = relativeGainOf(&rows[at], free);
      entries.push_back({&rows[at], false, isDirect, {}, gain, gain});
    }
  }
  const size_t wantedCount = entries.size();
  std::vector<double> before;
  bool isHeld = false;
  query[Query::change] = 1;
  query[Query::onsetShare] = query[Query::step] >= 1;
  if (query[Query::step] >= 1) {
    const auto count = static_cast<size_t>(std::clamp<double>(played[Played::count], 0, layout::TapTable::maxTaps));
    before.assign(&played[Played::taps], &played[Played::taps] + count * Tap::stride);
    const Gains lastFree = freeGainOf(&played[Played::freeGain]);
    for (double* row = before.data(); row < before.data() + before.size(); row += Tap::stride) {
      const double lastDelaySeconds = row[Tap::delaySeconds];
      const auto isSame = [&](const Entry& entry) { return entry.row[Tap::key] == row[Tap::key]; };
      auto same = std::ranges::find_if(entries, isSame);
      if (same == entries.end()) {
        // It keeps its distance from the straight line.
        row[Tap::delaySeconds] =
            std::max(row[Tap::delaySeconds] + query[Query::delaySeconds] - played[Played::delaySeconds], 0.0);
        row[Tap::delayRate] = query[Query::delayRate];
        same = entries.insert(same, {row, true, row[Tap::key] < query[Query::firstReflectionKey]});
      }
      same->before = relativeGainOf(row, lastFree);
      same->lastDelaySeconds = lastDelaySeconds;
    }
    std::stable_partition(entries.begin() + static_cast<ptrdiff_t>(wantedCount), entries.end(),
                          [](const Entry& entry) { return entry.isDirect; });
    for (int band = 0; band < kBands; ++band) {
      BandSlew slew(query, entries, band);
      isHeld |= slew.run();
      query[Query::change] = std::max(query[Query::change], slew.change());
      query[Query::onsetShare] = std::min(query[Query::onsetShare], slew.onsetShare());
    }
  }

  Gains strongest{}, strongestDirect{};
  for (const Entry& entry : entries) {
    for (int band = 0; band < kBands; ++band) {
      strongest[band] = std::max(strongest[band], entry.gain[band]);
      if (entry.isDirect) strongestDirect[band] = std::max(strongestDirect[band], entry.gain[band]);
    }
  }
  size_t count = 0;
  for (const Entry& entry : entries) {
    bool isKept = !entry.isLost;
    for (int band = 0; band < kBands; ++band) {
      isKept |= entry.gain[band] > kDroppedShare * (entry.isDirect ? strongestDirect : strongest)[band];
      if (isHeld) entry.row[Tap::gain + band] = entry.gain[band] * free[band];
    }
    if (isKept && count < layout::TapTable::maxTaps)
      std::copy_n(entry.row, Tap::stride, &played[Played::taps + Tap::stride * count++]);
  }
  played[Played::count] = static_cast<double>(count);
  played[Played::wantedCount] = static_cast<double>(std::min(wantedCount, count));
  played[Played::delaySeconds] = query[Query::delaySeconds];
  std::ranges::copy(free, &played[Played::freeGain]);
  return isHeld;
}

}  // namespace earshot::rays
