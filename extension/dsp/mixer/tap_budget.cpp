// Predicts a block's cost from the last ones, and finds the levels below which taps and HRIRs are dropped.
#include "dsp/mixer/tap_budget.h"

namespace earshot::dsp {
namespace {

namespace Load = layout::AudioLoad;

// The direct sound may be two taps, and is never culled.
constexpr int kMinTaps = 2;
// Taps are dropped once a block is expected to take this share of its time budget. Chosen by hand: higher keeps more
// taps, and leaves less room for a wrong prediction.
constexpr double kSheddingLoad = 0.8;
// The cost model: what a voice, an HRIR and the rest of a block cost, in units of one tap's time. Chosen by hand. The
// time of one tap is measured, so only the ratios matter. Wrong ones misjudge a sudden change in the mix.
constexpr int kTapsPerVoice = 5, kTapsPerHrir = 4, kTapsPerBlock = 400;
// Where time is short, HRIRs get at most this share of it. Chosen by hand: more sharpens directions, less keeps more
// early reflections.
constexpr double kHrirShare = 0.3;
// The share of its error by which the estimated cost of a tap moves in one block. Chosen by hand: it rises fast so that
// few blocks are late, and falls slowly so that taps do not come and go.
constexpr double kCostRiseShare = 0.25, kCostFallShare = 0.02;
// A measured cost counts as at most this factor times the estimate, since a block that lost its core says little.
// Chosen by hand: a larger factor follows a real rise sooner, and drops taps after every stall.
constexpr double kMaxCostJump = 1.5;
// For each block. The reported load is thus a mean over about 20 blocks. Chosen by hand: larger is prompter and
// noisier.
constexpr double kLoadSmoothing = 0.05;

int binOf(int levelDb) { return std::clamp(levelDb, kSilentLevelDb, kLoudestLevelDb) - kSilentLevelDb; }

// The lowest level at which no more than `limit` are left.
template <typename Histogram>
int levelFor(const Histogram& counts, double limit) {
  int bin = static_cast<int>(counts.size());
  for (int total = 0; bin > 0 && (total += counts[bin - 1]) <= std::max(limit, 0.0);) --bin;
  return bin + kSilentLevelDb;
}

}  // namespace

void TapBudget::setLimits(const MixBudget& budget) {
  maxTaps_.store(budget.taps, std::memory_order_relaxed);
  maxHrirs_.store(budget.hrirs, std::memory_order_relaxed);
  timeShare_.store(budget.timeShare > 0 ? budget.timeShare : 0, std::memory_order_relaxed);
}

void TapBudget::report(std::span<double> load) const {
  for (int index = 0; index < Load::size; ++index) load[index] = stats_[index].load(std::memory_order_relaxed);
}

void TapBudget::addVoice(const TapTable& table, int volumeDb) {
  ++wanted_.voices;
  wanted_.taps += table.tapCount;
  keptTaps_ += std::min(table.tapCount, kMinTaps);
  for (int index = 0; index < table.tapCount; ++index) {
    const TapRank& tap = table.ranks[index];
    const int bin = binOf(tap.levelDb + volumeDb);
    taps_[bin] += index >= kMinTaps;
    hrirs_[bin] += tap.ownHrir;
    wanted_.hrirs += tap.ownHrir;
  }
}

TapThresholds TapBudget::chooseThresholds() {
  double taps = std::min(maxTaps_.load(std::memory_order_relaxed), wanted_.taps);
  double hrirs = std::min(maxHrirs_.load(std::memory_order_relaxed), wanted_.hrirs);
  const double seconds = kSheddingLoad * timeShare_.load(std::memory_order_relaxed) * blockSeconds_;
  // The taps that there is time for. This is predicted before the block, so a burst of voices does not make it late.
  const double affordableTaps = seconds / secondsPerTap_ - kTapsPerBlock - kTapsPerVoice * wanted_.voices;
  const bool isShedding =
      seconds > 0 && secondsPerTap_ > 0 && wanted_.voices > 0 && taps + kTapsPerHrir * hrirs > affordableTaps;
  if (isShedding) {
    hrirs = std::min(hrirs, std::max(affordableTaps - taps, kHrirShare * affordableTaps) / kTapsPerHrir);
    taps = std::min(taps, affordableTaps - kTapsPerHrir * hrirs);
  }
  const TapThresholds thresholds{levelFor(taps_, taps - keptTaps_), levelFor(hrirs_, hrirs), isShedding};
  stats_[Load::isShedding].store(isShedding, std::memory_order_relaxed);
  taps_ = hrirs_ = {};
  wanted_ = {};
  keptTaps_ = 0;
  return thresholds;
}

void TapBudget::recordCost(const Workload& done, double seconds) {
  const auto set = [&](int stat, double value) { stats_[stat].store(value, std::memory_order_relaxed); };
  const auto addOne = [&](int stat) { set(stat, stats_[stat].load(std::memory_order_relaxed) + 1); };
  const float share = timeShare_.load(std::memory_order_relaxed);
  load_ += kLoadSmoothing * (seconds / blockSeconds_ / (share > 0 ? share : 1) - load_);
  set(Load::load, load_);
  set(Load::taps, done.taps);
  set(Load::hrirs, done.hrirs);
  addOne(Load::blocks);
  if (seconds > blockSeconds_) addOne(Load::lateBlocks);
  if (done.voices == 0) return;
  const double measured =
      seconds / (kTapsPerBlock + kTapsPerVoice * done.voices + done.taps + kTapsPerHrir * done.hrirs);
  if (secondsPerTap_ == 0) secondsPerTap_ = measured;
  secondsPerTap_ += (measured > secondsPerTap_ ? kCostRiseShare : kCostFallShare) *
                    (std::min(measured, kMaxCostJump * secondsPerTap_) - secondsPerTap_);
}

bool VoiceTapBudget::update(const TapTable& table, int volumeDb, const TapThresholds& thresholds) {
  const auto isAllowed = [&](const TapRank& tap, int levelDb) {
    return binOf(tap.levelDb + volumeDb) >= binOf(levelDb) && levelDb <= kLoudestLevelDb;
  };
  int wantedTaps = 0, wantedHrirs = 0, allHrirs = 0;
  for (const TapRank& tap : std::span(table.ranks).first(table.tapCount)) {
    wantedTaps += wantedTaps < kMinTaps || isAllowed(tap, thresholds.tapLevelDb);
    wantedHrirs += tap.ownHrir && isAllowed(tap, thresholds.hrirLevelDb);
    allHrirs += tap.ownHrir;
  }
  const int tapChange = wantedTaps - std::min(taps, table.tapCount),
            hrirChange = wantedHrirs - std::min(hrirs, allHrirs);
  const bool keepsAllTaps = wantedTaps == table.tapCount;
  const bool mustShed = tapChange < -1 || (thresholds.isUrgent && hrirChange < 0);
  const bool mayChange =
      ++blocksSinceChange_ > kHysteresisBlocks && (tapChange > (keepsAllTaps ? 0 : 1) || hrirChange != 0);
  blocksSinceChange_ = std::min(blocksSinceChange_, kHysteresisBlocks);
  if (!mustShed && !mayChange) return false;
  taps = keepsAllTaps ? layout::TapTable::maxTaps : wantedTaps;
  hrirs = wantedHrirs == allHrirs ? layout::TapTable::maxTaps : wantedHrirs;
  blocksSinceChange_ = 0;
  return true;
}

}  // namespace earshot::dsp
