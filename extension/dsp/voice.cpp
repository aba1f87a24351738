#include "dsp/voice.h"

namespace earshot::dsp {
namespace {

constexpr double kLongestDelaySeconds = 60;
// The volume ceiling divides, so it is kept off zero.
constexpr float kLowestCeiling = 1e-12f;

double checkedMaxDelay(double seconds) {
  if (!(seconds >= 0)) throw std::invalid_argument("a voice's longest delay must be 0 s or more");
  return std::min(seconds, kLongestDelaySeconds);
}

}  // namespace

void VoiceHandle::publish(std::span<const double> tapTable) {
  tables_.draft().parse(tapTable, sampleRate_);
  tables_.send();
}

void VoiceHandle::setVolume(float volume) {
  volume_.store(volume > 0 ? std::min(volume, kMaxAmplitude) : 0, std::memory_order_relaxed);
}

void VoiceHandle::setPitch(float pitch) {
  if (std::isfinite(pitch) && pitch > 0) pitch_.store(pitch, std::memory_order_relaxed);
}

Transport VoiceHandle::transport() const {
  return {pitch_.load(std::memory_order_relaxed), isPaused_.load(std::memory_order_relaxed),
          isStopped_.load(std::memory_order_relaxed)};
}

Playback::Playback(VoiceStart start, Bus& bus, const Hrtf& hrtf, int sampleRate)
    : handle_(std::make_shared<VoiceHandle>(sampleRate)),
      sound_(std::move(start.sound)),
      bus_(bus),
      context_{.timing = {0, static_cast<double>(sampleRate), checkedMaxDelay(start.maxDelaySeconds)},
               .rampBlocks = rampBlocksAt(sampleRate),
               .isFirstBlock = true},
      dry_(*sound_, sampleRate),
      line_(static_cast<int>(std::ceil(context_.timing.maxDelaySeconds * sampleRate))),
      taps_(hrtf),
      filterTailFrames_(DelayLine::kTailFrames + hrtf.tailFrames()) {
  handle_->setVolume(start.volume);
  handle_->setPitch(start.pitch);
  handle_->publish(start.tapTable);
}

float Playback::cappedVolume(float volume) const { return std::min(volume, volumeCeiling_); }

void Playback::take(const TapTable& table, float volume) {
  // Gains and ceiling often move against each other. Ramped apart, their product would bulge; so the ceiling
  // changes at once, and the gains make up for that and ramp from there.
  const float before = std::max(cappedVolume(volume), kLowestCeiling);
  volumeCeiling_ = std::max(table.volumeCeiling, kLowestCeiling);
  const float after = std::max(cappedVolume(volume), kLowestCeiling);
  if (before != after) {
    taps_.rescale(before / after, context_);
    late_.rescale(before / after, context_);
  }
  const double atSeconds = clock_.audioSeconds(table.timeSeconds, context_.timing.nowSeconds);
  taps_.take(table, atSeconds, context_);
  late_.take(table, atSeconds, context_);
}

Voice::State Playback::apply(const Head& head, FieldMixer& mixer) {
  const float volume = handle_->volume();
  // In a flood of new keys, a table waits until older ones have faded.
  if (taps_.hasRoomForTable() && late_.hasRoomForTable()) {
    if (const TapTable* table = handle_->takeTable()) take(*table, volume);
  }
  context_.volume = cappedVolume(volume);

  Block dry;
  const bool hasSound = dry_.apply(handle_->transport(), dry.samples);
  line_.write(dry.samples);

  const double sampleRate = context_.timing.sampleRate;
  const double longestDelay = std::max(taps_.longestDelaySeconds(), late_.longestDelaySeconds());
  const bool isAudible = hasSound || silentFrames_ < longestDelay * sampleRate + filterTailFrames_;
  silentFrames_ = hasSound ? 0 : silentFrames_ + kBlockFrames;
  Bus::Inputs* bus = isAudible ? &bus_.inputs() : nullptr;
  taps_.apply(line_, context_, head, mixer, bus);
  late_.apply(line_, context_, bus ? &bus->reverb : nullptr);

  context_.timing.nowSeconds += kBlockFrames / sampleRate;
  context_.isFirstBlock = false;
  if (!dry_.hasEnded()) return Voice::State::playing;
  return isAudible ? Voice::State::echoing : Voice::State::done;
}

}  // namespace earshot::dsp
