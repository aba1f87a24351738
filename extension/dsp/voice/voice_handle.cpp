#include "dsp/voice/voice_handle.h"

namespace earshot::dsp {
namespace {

constexpr double kLongestDelaySeconds = 60;
// A line grows while it still has this much room, so that it never has to be read past its start.
constexpr double kSpareDelaySeconds = 0.15;
constexpr double kGrowth = 1.5;
// The audio thread takes a denormal for zero, and sounds divide by their pitch.
constexpr float kLowestPitch = 1e-4f;
constexpr float kHighestPitch = 1e4f;

double checkedMaxDelay(double seconds) {
  if (!(seconds >= 0)) throw std::invalid_argument("a voice's longest delay must be 0 s or more");
  return std::min(seconds, kLongestDelaySeconds);
}

}  // namespace

VoiceHandle::VoiceHandle(int sampleRate, double maxDelaySeconds, double grownDelaySeconds)
    : sampleRate_(sampleRate), grownDelaySeconds_(checkedMaxDelay(grownDelaySeconds)) {
  line_ = lines_.emplace_back(std::make_unique<Line>(checkedMaxDelay(maxDelaySeconds), sampleRate)).get();
}

void VoiceHandle::publish(std::span<const double> tapTable) {
  tables_.draft().parse(tapTable, sampleRate_);
  const auto read = std::ranges::find(lines_, lineRead_.load(std::memory_order_acquire), &std::unique_ptr<Line>::get);
  if (read != lines_.end()) lines_.erase(lines_.begin(), read);
  const double room = lines_.back()->seconds, needed = tables_.draft().longestDelaySeconds() + kSpareDelaySeconds;
  if (needed > room && room < grownDelaySeconds_) {
    lines_.push_back(std::make_unique<Line>(std::min(kGrowth * needed, grownDelaySeconds_), sampleRate_));
    line_.store(lines_.back().get(), std::memory_order_release);
  }
  tables_.send();
}

void VoiceHandle::setVolume(float volume) { volume_.store(safeAmplitude(volume), std::memory_order_relaxed); }

void VoiceHandle::setPitch(float pitch) {
  if (std::isfinite(pitch) && pitch > 0)
    pitch_.store(std::clamp(pitch, kLowestPitch, kHighestPitch), std::memory_order_relaxed);
}

Transport VoiceHandle::transport() const {
  return {pitch_.load(std::memory_order_relaxed), isPaused_.load(std::memory_order_relaxed),
          isStopped_.load(std::memory_order_relaxed)};
}

}  // namespace earshot::dsp
