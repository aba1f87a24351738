// Shares the mix's taps and HRIRs out by loudness, and lowers their number where a block would take too long.
#pragma once

#include <atomic>

#include "dsp/mixer/renderer.h"
#include "dsp/voice/tap_table.h"

namespace earshot::dsp {

// The faintest taps, and the faintest with an HRIR, that the mix has room for. They are levels as in a TapEntry.
struct Allowance {
  int tapLevel = kSilentLevel, hrirLevel = kSilentLevel;
  // Time is short, so what is over it goes at once.
  bool isUrgent = false;
};

struct Workload {
  int voices = 0, taps = 0, hrirs = 0;
};

class TapBudget {
 public:
  explicit TapBudget(int sampleRate) : blockSeconds_(1.0 * kBlockFrames / sampleRate) {}

  // Any thread.
  void aim(const MixBudget& budget);
  void report(std::span<double> load) const;

  // Audio thread, each block: `count` for each voice that sounds, `settle`, and after the rendering `learn`.
  void count(const TapTable& table, int volumeLevel);
  Allowance settle();
  void learn(const Workload& done, double seconds);

 private:
  using Histogram = std::array<int, kLoudestLevel - kSilentLevel + 1>;

  const double blockSeconds_;
  std::atomic<int> mostTaps_ = MixBudget{}.taps, mostHrirs_ = MixBudget{}.hrirs;
  std::atomic<float> timeShare_ = 0;
  std::array<std::atomic<double>, layout::AudioLoad::size> figures_{};

  Histogram taps_{}, hrirs_{};
  Workload wanted_;
  int keptTaps_ = 0;
  double secondsPerTap_ = 0;
  double load_ = 0;
};

// How much of its table one voice renders. It changes reluctantly, since each change is a crossfade.
class Ration {
 public:
  // Returns whether it has changed.
  bool follow(const TapTable& table, int volumeLevel, const Allowance& allowance);

  int taps = layout::TapTable::maxTaps, hrirs = layout::TapTable::maxTaps;

 private:
  static constexpr int kPatientBlocks = 32;
  int blocksSinceChange_ = kPatientBlocks;
};

}  // namespace earshot::dsp
