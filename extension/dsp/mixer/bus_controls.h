// The controls of a whole bus: its volume, pause and low-pass. They act after the reverb, so they reach tails too.
#pragma once

#include "dsp/primitives/mailbox.h"
#include "dsp/primitives/smoothing.h"

namespace earshot::dsp {

class BusControls {
 public:
  explicit BusControls(int sampleRate) : sampleRate_(sampleRate), rampBlocks_(rampBlocksAt(sampleRate)) {}

  // Main thread.
  void setTarget(const BusSettings& settings);

  // Audio thread, at the start of a block. A bus that is silent takes its settings at once.
  void step(bool isSilent);
  // True once a pause has faded the bus out. It and its voices then stand still.
  bool isFrozen() const { return settings_.isPaused && pausedBlocks_ > rampBlocks_ + 2 * kSettlingBlocks; }
  void apply(int channel, const float* samples, float* adjusted);

 private:
  static constexpr int kStages = 2;
  using FilterState = std::array<std::array<float, 2>, kStages>;

  void lowPass(FilterState& state, float* samples) const;

  int sampleRate_;
  int rampBlocks_;
  Mailbox<BusSettings> wanted_;
  BusSettings settings_;
  int pausedBlocks_ = 0;
  Ramp<1> ramp_;
  Spline<1> gain_;
  // Whether the low-pass is in, at the start of this block and at its end.
  bool wasFiltered_ = false;
  bool isFiltered_ = false;
  float tangent_ = 0;
  std::array<FilterState, kEars * kSpeakerPairs> filters_{};
};

}  // namespace earshot::dsp
