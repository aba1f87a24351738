// The tap budget and the audio thread's governor.
//
// The mix's taps and HRIRs go to the loudest, and there are fewer of them where a block would take too long.
#pragma once

#include <atomic>

#include "dsp/mixer/renderer.h"
#include "dsp/voice/tap_table.h"

namespace earshot::dsp {

// The levels, as in a TapRank, of the faintest tap and the faintest tap with an HRIR that the mix has room for.
struct TapThresholds {
  int tapLevelDb = kSilentLevelDb, hrirLevelDb = kSilentLevelDb;
  // Time is short, so whatever is under these levels is dropped at once.
  bool isUrgent = false;
};

struct Workload {
  int voices = 0, taps = 0, hrirs = 0;
};

class TapBudget {
 public:
  explicit TapBudget(int sampleRate) : blockSeconds_(1.0 * kBlockFrames / sampleRate) {}

  // Any thread.
  void setLimits(const MixBudget& budget);
  void report(std::span<double> load) const;

  // Audio thread, each block: `addVoice` for each voice that sounds, then `chooseThresholds`, and after the rendering
  // `recordCost`.
  void addVoice(const TapTable& table, int volumeDb);
  TapThresholds chooseThresholds();
  void recordCost(const Workload& done, double seconds);

 private:
  using Histogram = std::array<int, kLoudestLevelDb - kSilentLevelDb + 1>;

  const double blockSeconds_;
  std::atomic<int> maxTaps_ = MixBudget{}.taps, maxHrirs_ = MixBudget{}.hrirs;
  std::atomic<float> timeShare_ = 0;
  std::array<std::atomic<double>, layout::AudioLoad::size> stats_{};

  Histogram taps_{}, hrirs_{};
  Workload wanted_;
  int keptTaps_ = 0;
  double secondsPerTap_ = 0;
  double load_ = 0;
};

// How many taps and HRIRs of its table one voice renders. It has hysteresis, since each change is a crossfade.
class VoiceTapBudget {
 public:
  // Returns whether it has changed.
  bool update(const TapTable& table, int volumeDb, const TapThresholds& thresholds);

  int taps = layout::TapTable::maxTaps, hrirs = layout::TapTable::maxTaps;

 private:
  // A change that is not forced waits this long after the last: a third of a second at 48 kHz. Chosen by hand: shorter
  // crossfades more often, and longer gives taps back later.
  static constexpr int kHysteresisBlocks = 32;
  int blocksSinceChange_ = kHysteresisBlocks;
};

}  // namespace earshot::dsp
