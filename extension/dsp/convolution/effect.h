// All the state of one EarshotConvolution.
//
// Godot recreates an effect's instances whenever its bus is edited. So an EffectInstance only borrows a SpeakerPair,
// and leaves it to its successor with the tail still ringing.
#pragma once

#include <optional>

#include "dsp/convolution/speaker_pair.h"

namespace earshot::convolution {

class Effect final : public Shared {
 public:
  // The owner's thread: any, but one at a time.
  void setResponse(std::shared_ptr<const Response> response);
  void setMixRate(double hz) { mixRateHz_ = hz; }
  void setLevels(Levels levels) { levels_.store(levels, std::memory_order_relaxed); }
  // Makes a SpeakerPair for each of `pairs`, and for each further instance. Call it every frame.
  void update(int pairs, double elapsedSeconds);

  // Any thread. Godot makes one instance for each speaker pair, in order, and does not tell them which they are.
  int nextPair(int pairs);

 private:
  friend class EffectInstance;

  // A node of a linked list that only grows, so the audio thread can walk it.
  struct Slot {
    SpeakerPair speakerPair;
    std::atomic<bool> isTaken = false;
    std::atomic<Slot*> next = nullptr;
  };

  std::shared_ptr<const Response> response_;
  double mixRateHz_ = 48000;
  std::vector<std::unique_ptr<Slot>> slots_;
  std::atomic<Slot*> firstSlots_[dsp::kSpeakerPairs] = {};
  std::atomic<int> instanceCounts_[dsp::kSpeakerPairs] = {};
  std::atomic<int> nextPair_ = 0;
  std::atomic<Levels> levels_ = Levels{};
  static_assert(std::atomic<Levels>::is_always_lock_free);
};

// Made and freed on any thread, but not during its own `process`.
class EffectInstance final : public Shared {
 public:
  EffectInstance(std::shared_ptr<Effect> effect, int pair);
  EffectInstance(const EffectInstance&) = delete;
  EffectInstance& operator=(const EffectInstance&) = delete;
  ~EffectInstance() override;

  // Audio thread. One block of interleaved stereo. The output is dry until a SpeakerPair is free.
  void process(const float* input, float* output);

 private:
  std::shared_ptr<Effect> effect_;
  int pair_;
  Effect::Slot* slot_ = nullptr;
  // The gain at which it passed the dry sound while it had no SpeakerPair.
  std::optional<float> passedDry_;
};

}  // namespace earshot::convolution
