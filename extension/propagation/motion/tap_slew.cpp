// Crossfades from the last gains towards the wanted ones: first the direct sound by itself, and then the reflections by
// their sum with it. Both sets of gains are summed at the new delays, so interference alone holds nothing back.
#include "propagation/motion/tap_slew.h"

#include <limits>
#include <vector>

#include "propagation/band_correlation.h"

namespace earshot::rays {
namespace {

namespace Tap = layout::Tap;
namespace Query = layout::SlewQuery;
namespace Played = layout::PlayedTaps;

// 80 dB under free field. A quieter sound is not slewed, and may rise at once to 35 dB under free field. Both were
// chosen by hand: lower limits make a door that lets nothing through slow to open.
constexpr double kSilentEnergy = 1e-8, kOnsetEnergy = 3e-4;
// Shares of the strongest tap's amplitude. A weaker tap does not count in the sum, and a lost one is dropped. Chosen by
// hand. Less sums more pairs, and keeps more taps sounding.
constexpr float kCountedShare = 0.05f;
// The most taps that count in the sum. Chosen by hand: with more than this many alike, no one of them makes a step.
constexpr size_t kMaxCounted = 12;
// By themselves, reflections change the sum by only this share of a step. It is the rate at which the loudness of a
// source in sight may change, so that the two limits do not add up.
constexpr double kReflectionStepShare = 0.4;
// They find the share of a crossfade to a millionth, which a fall of 100 dB needs.
constexpr int kBisections = 20;

struct Entry {
  // The wanted row, or the played one of a lost tap.
  double* row = nullptr;
  bool isLost = false, isDirect = false;
  // Against free field.
  Bands before, wanted, gain;

  float strength() const { return maxPerBand(before, wanted).largest(); }
};

class Crossfade {
 public:
  Crossfade(std::span<const double> query, std::span<Entry> entries) : query_(query), entries_(entries) {}

  // Sets the gains of the direct taps, or of the others.
  void limit(bool isDirect) {
    std::vector<const Entry*> counted;
    for (const Entry& entry : entries_) {
      if (entry.isDirect || !isDirect) counted.push_back(&entry);
    }
    if (counted.empty()) return;
    std::ranges::sort(counted, std::greater(), &Entry::strength);
    counted.resize(std::min(counted.size(), kMaxCounted));
    while (counted.back()->strength() < kCountedShare * counted.front()->strength()) counted.pop_back();
    const Bands shares{shareOf(counted, isDirect, 0), shareOf(counted, isDirect, 1), shareOf(counted, isDirect, 2)};
    for (Entry& entry : entries_) {
      if (entry.isDirect == isDirect) entry.gain = entry.before * (Bands::all(1) - shares) + entry.wanted * shares;
    }
  }

  bool isHeld = false;

 private:
  float shareOf(std::span<const Entry* const> counted, bool isDirect, int band) {
    // The energy is `start + share × (2 × slope + share × curve)`.
    double last = 0, start = 0, slope = 0, curve = 0;
    const auto from = [&](const Entry& entry) {
      return (entry.isDirect == isDirect ? entry.before : entry.gain)[band];
    };
    const auto change = [&](const Entry& entry) -> double {
      return entry.isDirect == isDirect ? static_cast<double>(entry.wanted[band]) - entry.before[band] : 0;
    };
    for (size_t first = 0; first < counted.size(); ++first) {
      for (size_t second = 0; second <= first; ++second) {
        const Entry &a = *counted[first], &b = *counted[second];
        const double weight =
            first == second ? 1 : 2 * bandCorrelation(band, a.row[Tap::delaySeconds] - b.row[Tap::delaySeconds]);
        if (weight == 0) continue;
        last += weight * a.before[band] * b.before[band];
        start += weight * from(a) * from(b);
        slope += weight * (from(a) * change(b) + change(a) * from(b)) / 2;
        curve += weight * change(a) * change(b);
      }
    }
    const auto energyAt = [&](double share) { return start + share * (2 * slope + share * curve); };
    double rise = query_[Query::step], fall = rise;
    if (!isDirect) {
      rise = std::min(rise, std::pow(rise, kReflectionStepShare) * std::max(directChanges_[band], 1.0));
      fall = std::min(fall, std::pow(fall, kReflectionStepShare) / std::min(directChanges_[band], 1.0));
    }
    const double wanted = energyAt(1);
    const double limit =
        last < kSilentEnergy ? std::min(wanted, kOnsetEnergy) : std::clamp(wanted, last / fall, last * rise);
    if (isDirect)
      directChanges_[band] = last < kSilentEnergy ? std::numeric_limits<double>::max() : std::max(limit / last, 1e-30);
    if (limit == wanted || curve == 0) return 1;
    isHeld = true;
    double within = 0, beyond = 1;
    for (int step = 0; step < kBisections; ++step) {
      const double share = (within + beyond) / 2;
      ((energyAt(share) > limit) == (wanted > limit) ? beyond : within) = share;
    }
    return static_cast<float>(beyond);
  }

  std::span<const double> query_;
  std::span<Entry> entries_;
  // The factors on the direct sound's energy. The reflections may follow it.
  double directChanges_[layout::Bands::count] = {1, 1, 1};
};

}  // namespace

bool slewTaps(std::span<const double> query, const WantedTaps& wanted, std::span<double> played) {
  const Bands free = maxPerBand(Bands::read(&query[Query::freeGain]), Bands::all(1e-30f));
  const auto relative = [](const double* row, const Bands& against) {
    return Bands::read(row + Tap::gain) * against.map([](float gain) { return 1 / gain; });
  };
  std::vector<Entry> entries;
  entries.reserve(layout::TapTable::maxTaps);
  for (const bool isDirect : {true, false}) {
    const std::span<double> rows = isDirect ? wanted.direct : wanted.reflections;
    for (size_t at = 0; at + Tap::stride <= rows.size(); at += Tap::stride) {
      const Bands gain = relative(&rows[at], free);
      entries.push_back({&rows[at], false, isDirect, {}, gain, gain});
    }
  }
  const size_t wantedCount = entries.size();
  std::vector<double> before;
  bool isHeld = false;
  if (query[Query::step] >= 1) {
    const auto count = static_cast<size_t>(std::clamp<double>(played[Played::count], 0, layout::TapTable::maxTaps));
    before.assign(&played[Played::taps], &played[Played::taps] + count * Tap::stride);
    const Bands lastFree = maxPerBand(Bands::read(&played[Played::freeGain]), Bands::all(1e-30f));
    for (double* row = before.data(); row < before.data() + before.size(); row += Tap::stride) {
      const auto isSame = [&](const Entry& entry) { return entry.row[Tap::key] == row[Tap::key]; };
      auto same = std::ranges::find_if(entries, isSame);
      if (same == entries.end()) {
        // It keeps its distance from the straight line.
        row[Tap::delaySeconds] =
            std::max(row[Tap::delaySeconds] + query[Query::delaySeconds] - played[Played::delaySeconds], 0.0);
        row[Tap::delayRate] = query[Query::delayRate];
        same = entries.insert(same, {row, true, row[Tap::key] < query[Query::firstReflectionKey], {}, {}, {}});
      }
      same->before = relative(row, lastFree);
    }
    Crossfade crossfade(query, entries);
    crossfade.limit(true);
    crossfade.limit(false);
    isHeld = crossfade.isHeld;
  }

  float strongest = 0;
  for (const Entry& entry : entries) strongest = std::max(strongest, entry.gain.largest());
  size_t count = 0;
  for (const Entry& entry : entries) {
    if (entry.isLost && !(entry.gain.largest() > (entry.isDirect ? 0 : kCountedShare * strongest))) continue;
    if (isHeld) (entry.gain * free).write(entry.row + Tap::gain);
    if (count < layout::TapTable::maxTaps)
      std::copy_n(entry.row, Tap::stride, &played[Played::taps + Tap::stride * count++]);
  }
  played[Played::count] = static_cast<double>(count);
  played[Played::wantedCount] = static_cast<double>(std::min(wantedCount, count));
  played[Played::delaySeconds] = query[Query::delaySeconds];
  free.write(&played[Played::freeGain]);
  return isHeld;
}

}  // namespace earshot::rays
