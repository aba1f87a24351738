// A voice in two parts: the handle, which any thread may hold for as long as it likes, and the playback, which is
// the audio thread's until the voice is done.
#pragma once

#include <atomic>

#include "dsp/dry_sound.h"
#include "dsp/late_feed.h"
#include "dsp/mailbox.h"
#include "dsp/tap_budget.h"
#include "dsp/taps.h"

namespace earshot::dsp {

class VoiceHandle final : public Voice {
 public:
  struct Line {
    Line(double longestSeconds, int sampleRate)
        : seconds(longestSeconds), samples(static_cast<int>(std::ceil(seconds * sampleRate))) {}
    double seconds;
    DelayLine samples;
  };

  VoiceHandle(int sampleRate, double maxDelaySeconds, double grownDelaySeconds);

  void publish(std::span<const double> tapTable) override;
  void setVolume(float volume) override;
  void setPitch(float pitch) override;
  void setPaused(bool paused) override { isPaused_.store(paused, std::memory_order_relaxed); }
  void stop() override { isStopped_.store(true, std::memory_order_relaxed); }
  void setMuted(bool muted) override { isMuted_.store(muted, std::memory_order_relaxed); }
  void setBus(int bus) override { bus_.store(bus, std::memory_order_relaxed); }
  State state() const override { return state_.load(std::memory_order_acquire); }
  bool hadBadSamples() const override { return hadBadSamples_.load(std::memory_order_relaxed); }

  // Audio thread. Once it has said `done` it touches neither part again.
  void setState(State state) { state_.store(state, std::memory_order_release); }
  void noteBadSamples() { hadBadSamples_.store(true, std::memory_order_relaxed); }
  const TapTable* takeTable() { return tables_.take(); }
  // The newest and longest.
  Line& line() const { return *line_.load(std::memory_order_acquire); }
  // It will not read a shorter one again.
  void noteMovedTo(const Line& longer) { lineRead_.store(&longer, std::memory_order_release); }
  float volume() const { return volume_.load(std::memory_order_relaxed); }
  int bus() const { return bus_.load(std::memory_order_relaxed); }
  Transport transport() const;

 private:
  int sampleRate_;
  double grownDelaySeconds_;
  // The publisher's. An old one is kept until the audio thread has moved on from it.
  std::vector<std::unique_ptr<Line>> lines_;
  std::atomic<Line*> line_;
  std::atomic<const Line*> lineRead_ = nullptr;
  Mailbox<TapTable> tables_;
  std::atomic<int> bus_ = 0;
  std::atomic<float> volume_ = 1;
  std::atomic<float> pitch_ = 1;
  std::atomic<bool> isPaused_ = false;
  std::atomic<bool> isStopped_ = false;
  std::atomic<bool> isMuted_ = false;
  std::atomic<bool> hadBadSamples_ = false;
  std::atomic<State> state_ = State::playing;
};

class Playback {
 public:
  Playback(VoiceStart&& start, Bus& bus, const Hrtf& hrtf, int sampleRate);

  const std::shared_ptr<VoiceHandle>& handle() const { return handle_; }

  // Audio thread.
  void moveTo(Bus& bus) { route_.aim(bus); }
  // Audio thread, before each block. Takes the newest table, and tells the budget of it.
  void prepare(TapBudget& budget);
  void addWorkTo(Workload& done) const;
  // Audio thread. Adds one block to the bus, and returns the state that the voice is then in. `aside` is
  // silent before and after.
  Voice::State apply(const Head& head, FieldMixer& mixer, Bus::TapInputs& aside, const Allowance& allowance);

 private:
  void followHandle(const Allowance& allowance);
  // Returns false for silence.
  bool playFlat(std::span<const Route::Branch> branches, float* mono);

  std::shared_ptr<VoiceHandle> handle_;
  std::unique_ptr<Sound> sound_;
  Route route_;
  PathContext context_;
  DrySound dry_;
  DelayLine* line_;
  // It stays as it is until the next is taken.
  const TapTable* table_ = nullptr;
  bool isTableNew_ = false;
  double tableAtSeconds_ = 0;
  int volumeLevel_ = 0;
  Ration ration_;
  bool wasAudible_ = true;
  TableClock clock_;
  Taps taps_;
  LateFeed late_;
  int filterTailFrames_;
  bool isFlat_;
  Ramp<1> flatRamp_;
  Spline<1> flatVolume_;
  // From the end of the last block that held sound to the start of the next block.
  int64_t silentFrames_ = INT32_MAX;
};

}  // namespace earshot::dsp
