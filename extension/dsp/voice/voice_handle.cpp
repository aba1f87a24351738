// Publishes tap tables to the audio thread, and allocates a longer delay line when a voice's delays grow.
#include "dsp/voice/voice_handle.h"

namespace earshot::dsp {
namespace {

// Chosen by hand: 20 km of travel. It bounds a delay line's memory, at 23 MB at 48 kHz.
constexpr double kLongestDelaySeconds = 60;
// A line grows while it still has this much room, so that no read falls off its end. Chosen by hand, as three ticks:
// more takes memory sooner.
constexpr double kSpareDelaySeconds = 0.15;
// A new line is this factor longer than is needed. Chosen by hand: larger allocates less often, and wastes more.
constexpr double kGrowthFactor = 1.5;
// Guards, far outside any useful pitch. The audio thread takes a denormal for zero, and sounds divide by their pitch.
constexpr float kLowestPitch = 1e-4f;
constexpr float kHighestPitch = 1e4f;

double checkedMaxDelay(double seconds) {
  if (!(seconds >= 0)) throw std::invalid_argument("a voice's longest delay must be 0 s or more");
  return std::min(seconds, kLongestDelaySeconds);
}

}  // namespace

VoiceHandle::VoiceHandle(int sampleRate, std::shared_ptr<RingStore> rings, double maxDelaySeconds,
                         double grownDelaySeconds)
    : sampleRate_(sampleRate), grownDelaySeconds_(checkedMaxDelay(grownDelaySeconds)), envelopes_(std::move(rings)) {
  line_ = lines_.emplace_back(std::make_unique<Line>(checkedMaxDelay(maxDelaySeconds), sampleRate)).get();
}

void VoiceHandle::publish(std::span<const double> tapTable) {
  tables_.draft().parse(tapTable, envelopes_);
  const auto read = std::ranges::find(lines_, lineRead_.load(std::memory_order_acquire), &std::unique_ptr<Line>::get);
  if (read != lines_.end()) lines_.erase(lines_.begin(), read);
  const double lengthSeconds = lines_.back()->seconds,
               neededSeconds = tables_.draft().longestDelaySeconds() + kSpareDelaySeconds;
  if (neededSeconds > lengthSeconds && lengthSeconds < grownDelaySeconds_) {
    lines_.push_back(std::make_unique<Line>(std::min(kGrowthFactor * neededSeconds, grownDelaySeconds_), sampleRate_));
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
