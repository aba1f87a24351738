#include "dsp/mixer/tap_budget.h"

namespace earshot::dsp {
namespace {

namespace Load = layout::AudioLoad;

// The direct sound may be two taps, and is never folded.
constexpr int kFewestTaps = 2;
constexpr double kSheddingLoad = 0.8;
// What else a block does, in the time of one tap.
constexpr int kTapsPerVoice = 5, kTapsPerHrir = 4, kTapsPerBlock = 400;
// Where time is short, HRIRs get at most this share of it.
constexpr double kHrirShare = 0.3;
// A cost is believed at once when it rises and slowly when it falls. One block that lost its core says little.
constexpr double kRising = 0.25, kFalling = 0.02, kMostSurprise = 1.5;
constexpr double kLoadEasing = 0.05;

int binOf(int level) { return std::clamp(level, kSilentLevel, kLoudestLevel) - kSilentLevel; }

// The lowest level at which no more than `most` are left.
template <typename Histogram>
int levelFor(const Histogram& counts, double most) {
  int bin = static_cast<int>(counts.size());
  for (int total = 0; bin > 0 && (total += counts[bin - 1]) <= std::max(most, 0.0);) --bin;
  return bin + kSilentLevel;
}

}  // namespace

void TapBudget::aim(const MixBudget& budget) {
  mostTaps_.store(budget.taps, std::memory_order_relaxed);
  mostHrirs_.store(budget.hrirs, std::memory_order_relaxed);
  timeShare_.store(budget.timeShare > 0 ? budget.timeShare : 0, std::memory_order_relaxed);
}

void TapBudget::report(std::span<double> load) const {
  for (int index = 0; index < Load::size; ++index) load[index] = figures_[index].load(std::memory_order_relaxed);
}

void TapBudget::count(const TapTable& table, int volumeLevel) {
  ++wanted_.voices;
  wanted_.taps += table.tapCount;
  keptTaps_ += std::min(table.tapCount, kFewestTaps);
  for (int index = 0; index < table.tapCount; ++index) {
    const TapEntry& tap = table.taps[index];
    const int bin = binOf(tap.level + volumeLevel);
    taps_[bin] += index >= kFewestTaps;
    hrirs_[bin] += tap.ownHrir;
    wanted_.hrirs += tap.ownHrir;
  }
}

Allowance TapBudget::settle() {
  double taps = std::min(mostTaps_.load(std::memory_order_relaxed), wanted_.taps);
  double hrirs = std::min(mostHrirs_.load(std::memory_order_relaxed), wanted_.hrirs);
  const double seconds = kSheddingLoad * timeShare_.load(std::memory_order_relaxed) * blockSeconds_;
  // It is reckoned before the block, so a burst of voices is met before it makes one late.
  const double room = seconds / secondsPerTap_ - kTapsPerBlock - kTapsPerVoice * wanted_.voices;
  const bool isShedding = seconds > 0 && secondsPerTap_ > 0 && wanted_.voices > 0 && taps + kTapsPerHrir * hrirs > room;
  if (isShedding) {
    hrirs = std::min(hrirs, std::max(room - taps, kHrirShare * room) / kTapsPerHrir);
    taps = std::min(taps, room - kTapsPerHrir * hrirs);
  }
  const Allowance allowance{levelFor(taps_, taps - keptTaps_), levelFor(hrirs_, hrirs), isShedding};
  figures_[Load::isShedding].store(isShedding, std::memory_order_relaxed);
  taps_ = hrirs_ = {};
  wanted_ = {};
  keptTaps_ = 0;
  return allowance;
}

void TapBudget::learn(const Workload& done, double seconds) {
  const auto set = [&](int figure, double value) { figures_[figure].store(value, std::memory_order_relaxed); };
  const auto addOne = [&](int figure) { set(figure, figures_[figure].load(std::memory_order_relaxed) + 1); };
  const float share = timeShare_.load(std::memory_order_relaxed);
  load_ += kLoadEasing * (seconds / blockSeconds_ / (share > 0 ? share : 1) - load_);
  set(Load::load, load_);
  set(Load::taps, done.taps);
  set(Load::hrirs, done.hrirs);
  addOne(Load::blocks);
  if (seconds > blockSeconds_) addOne(Load::lateBlocks);
  if (done.voices == 0) return;
  const double measured =
      seconds / (kTapsPerBlock + kTapsPerVoice * done.voices + done.taps + kTapsPerHrir * done.hrirs);
  if (secondsPerTap_ == 0) secondsPerTap_ = measured;
  secondsPerTap_ += (measured > secondsPerTap_ ? kRising : kFalling) *
                    (std::min(measured, kMostSurprise * secondsPerTap_) - secondsPerTap_);
}

bool Ration::follow(const TapTable& table, int volumeLevel, const Allowance& allowance) {
  const auto isAllowed = [&](const TapEntry& tap, int level) {
    return binOf(tap.level + volumeLevel) >= binOf(level) && level <= kLoudestLevel;
  };
  int wantedTaps = 0, wantedHrirs = 0, allHrirs = 0;
  for (const TapEntry& tap : std::span(table.taps).first(table.tapCount)) {
    wantedTaps += wantedTaps < kFewestTaps || isAllowed(tap, allowance.tapLevel);
    wantedHrirs += tap.ownHrir && isAllowed(tap, allowance.hrirLevel);
    allHrirs += tap.ownHrir;
  }
  const int tapChange = wantedTaps - std::min(taps, table.tapCount),
            hrirChange = wantedHrirs - std::min(hrirs, allHrirs);
  const bool isWhole = wantedTaps == table.tapCount;
  const bool mustShed = tapChange < -1 || (allowance.isUrgent && hrirChange < 0);
  const bool mayChange = ++blocksSinceChange_ > kPatientBlocks && (tapChange > (isWhole ? 0 : 1) || hrirChange != 0);
  blocksSinceChange_ = std::min(blocksSinceChange_, kPatientBlocks);
  if (!mustShed && !mayChange) return false;
  taps = isWhole ? layout::TapTable::maxTaps : wantedTaps;
  hrirs = wantedHrirs == allHrirs ? layout::TapTable::maxTaps : wantedHrirs;
  blocksSinceChange_ = 0;
  return true;
}

}  // namespace earshot::dsp
