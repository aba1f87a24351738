// A voice that records its last tap table. A sound that gives up its voice in a pause resumes from that table, and need
// not be solved again.
#pragma once

#include <mutex>
#include <vector>

#include "dsp/mixer/renderer.h"

namespace earshot::bridge {

class RecordedVoice final : public dsp::Voice {
 public:
  RecordedVoice(std::shared_ptr<dsp::Voice> voice, std::span<const double> firstTable)
      : voice_(std::move(voice)), table_(firstTable.begin(), firstTable.end()) {}

  // Any thread but the audio thread.
  std::vector<double> lastTable() const {
    const std::lock_guard lock(mutex_);
    return table_;
  }

  void publish(std::span<const double> tapTable) override {
    voice_->publish(tapTable);
    const std::lock_guard lock(mutex_);
    table_.assign(tapTable.begin(), tapTable.end());
  }

  void setVolume(float volume) override { voice_->setVolume(volume); }
  void setPitch(float pitch) override { voice_->setPitch(pitch); }
  void setPaused(bool paused) override { voice_->setPaused(paused); }
  void stop() override { voice_->stop(); }
  void setBus(int bus) override { voice_->setBus(bus); }
  State state() const override { return voice_->state(); }
  bool hadBadSamples() const override { return voice_->hadBadSamples(); }

 private:
  const std::shared_ptr<dsp::Voice> voice_;
  mutable std::mutex mutex_;
  std::vector<double> table_;
};

}  // namespace earshot::bridge
