// A voice as other threads see it: its controls and its mailbox of tap tables. Any thread may hold it indefinitely.
#pragma once

#include <atomic>

#include "dsp/primitives/mailbox.h"
#include "dsp/voice/delay_line.h"
#include "dsp/voice/dry_sound.h"
#include "dsp/voice/tap_table.h"

namespace earshot::dsp {

class VoiceHandle final : public Voice {
 public:
  struct Line {
    Line(double longestSeconds, int sampleRate)
        : seconds(longestSeconds), samples(static_cast<int>(std::ceil(seconds * sampleRate)), sampleRate) {}
    double seconds;
    DelayLine samples;
  };

  VoiceHandle(int sampleRate, std::shared_ptr<RingStore> rings, double maxDelaySeconds, double grownDelaySeconds);

  void publish(std::span<const double> tapTable) override;
  void setVolume(float volume) override;
  void setPitch(float pitch) override;
  void setPaused(bool paused) override { isPaused_.store(paused, std::memory_order_relaxed); }
  void stop() override { isStopped_.store(true, std::memory_order_relaxed); }
  void setBus(int bus) override { bus_.store(bus, std::memory_order_relaxed); }
  State state() const override { return state_.load(std::memory_order_acquire); }
  bool hadBadSamples() const override { return hadBadSamples_.load(std::memory_order_relaxed); }

  // Audio thread. Once it has set `done`, it touches neither this nor its VoiceRenderer again.
  void setState(State state) { state_.store(state, std::memory_order_release); }
  void noteBadSamples() { hadBadSamples_.store(true, std::memory_order_relaxed); }
  const TapTable* takeTable() { return tables_.take(); }
  // The newest delay line, which is the longest.
  Line& line() const { return *line_.load(std::memory_order_acquire); }
  // The audio thread will not read a shorter line again, so those can be freed.
  void noteMovedTo(const Line& longer) { lineRead_.store(&longer, std::memory_order_release); }
  float volume() const { return volume_.load(std::memory_order_relaxed); }
  int bus() const { return bus_.load(std::memory_order_relaxed); }
  Transport transport() const;

 private:
  int sampleRate_;
  double grownDelaySeconds_;
  // Owned by the thread that publishes. An old line is kept until the audio thread has moved on from it.
  std::vector<std::unique_ptr<Line>> lines_;
  std::atomic<Line*> line_;
  std::atomic<const Line*> lineRead_ = nullptr;
  EnvelopeStore envelopes_;
  Mailbox<TapTable> tables_;
  std::atomic<int> bus_ = 0;
  std::atomic<float> volume_ = 1;
  std::atomic<float> pitch_ = 1;
  std::atomic<bool> isPaused_ = false;
  std::atomic<bool> isStopped_ = false;
  std::atomic<bool> hadBadSamples_ = false;
  std::atomic<State> state_ = State::playing;
};

}  // namespace earshot::dsp
