// All the state of one EarshotConvolution. Godot remakes an effect's instances whenever its bus is edited, so an
// instance is only a Port, which borrows a lane and leaves it, tail and all, to its successor.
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
  // Makes a lane for each of `pairs`, and for each further port. Call it every frame.
  void tend(int pairs, double elapsedSeconds);

  // Any thread. Godot makes one instance for each speaker pair, in order, and does not tell them which they are.
  int nextPair(int pairs);

 private:
  friend class Port;

  // A list that only grows, so the audio thread can walk it.
  struct Berth {
    Lane lane;
    std::atomic<bool> isTaken = false;
    std::atomic<Berth*> next = nullptr;
  };

  std::shared_ptr<const Response> response_;
  double mixRateHz_ = 48000;
  std::vector<std::unique_ptr<Berth>> berths_;
  std::atomic<Berth*> firstBerths_[dsp::kSpeakerPairs] = {};
  std::atomic<int> ports_[dsp::kSpeakerPairs] = {};
  std::atomic<int> nextPair_ = 0;
  std::atomic<Levels> levels_ = Levels{};
  static_assert(std::atomic<Levels>::is_always_lock_free);
};

// Made and freed on any thread, but not during its own `process`.
class Port final : public Shared {
 public:
  Port(std::shared_ptr<Effect> effect, int pair);
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  ~Port() override;

  // Audio thread. One block of interleaved stereo. It is dry until there is a lane for it.
  void process(const float* input, float* output);

 private:
  std::shared_ptr<Effect> effect_;
  int pair_;
  Effect::Berth* berth_ = nullptr;
  // The level at which it let sound through while it had no lane.
  std::optional<float> passedDry_;
};

}  // namespace earshot::convolution
