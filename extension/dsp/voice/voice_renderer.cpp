// Takes a voice's newest tap table and controls, and renders one block of it.
#include "dsp/voice/voice_renderer.h"

#include <utility>

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

VoiceRenderer::VoiceRenderer(VoiceStart&& start, Bus& bus, const Hrtf& hrtf, int sampleRate, ClusterPool& clusters,
                             const RateConversion& conversion)
    : handle_(
          std::make_shared<VoiceHandle>(sampleRate, clusters.rings(), start.maxDelaySeconds, start.grownDelaySeconds)),
      sound_(std::move(start.sound)),
      decimated_(conversion.ratio() == 1
                     ? nullptr
                     : std::make_unique<DecimatedSound>(*sound_, conversion, start.isFlat ? kEars : 1)),
      route_(bus),
      context_{.timing = {0, static_cast<double>(sampleRate), handle_->line().seconds},
               .rampBlocks = rampBlocksAt(sampleRate),
               .isFirstBlock = true},
      dry_(decimated_ ? *decimated_ : *sound_, sampleRate, start.fadesIn),
      line_(&handle_->line().samples),
      taps_(hrtf),
      reverb_(clusters, start.isProminent),
      filterTailFrames_(std::max(line_->tailFrames(), 2 * DelayLine::kLatencyFrames + hrtf.tailFrames())),
      isFlat_(start.isFlat) {
  handle_->setBus(start.bus);
  handle_->setVolume(start.volume);
  handle_->setPitch(start.pitch);
  handle_->setPaused(start.isPaused);
  handle_->publish(start.tapTable);
}

void VoiceRenderer::prepare(TapBudget& budget) {
  // In a flood of new keys, a table waits until older ones have faded.
  if (const TapTable* table = isReverberating_ || hasRoomForTable() ? handle_->takeTable() : nullptr) {
    table_ = table;
    isTableNew_ = true;
  }
  const float volume = cappedVolume();
  if (volume != context_.volume) volumeDb_ = levelDbOf(volume * volume);
  if (wasAudible_) budget.addVoice(*table_, volumeDb_);
}

void VoiceRenderer::prefetch() const {
  if (wasAudible_) taps_.prefetch(*line_);
  reverb_.prefetch();
}

void VoiceRenderer::addWorkTo(Workload& done) const {
  if (wasAudible_) done = {done.voices + 1, done.taps + taps_.count(), done.hrirs + taps_.hrirCount()};
}

std::optional<DelayError> VoiceRenderer::followStraightLine(const PathContext& context) {
  const DelayTarget target = targetOf(table_->straight, tableAtSeconds_, context);
  const bool isSame = std::exchange(straightKey_, table_->straight.key) == table_->straight.key;
  if (context.isFirstBlock || !isSame || straight_.isUnheard(target, context.timing) ||
      !straight_.canReach(target, context.timing)) {
    straight_.reset(target, context.timing);
    return std::nullopt;
  }
  straight_.setTarget(target);
  if (context.tableBlocks == context.rampBlocks) return std::nullopt;
  return straight_.errorAgainst(target, context.timing);
}

void VoiceRenderer::followHandle(const TapThresholds& thresholds) {
  VoiceHandle::Line& line = handle_->line();
  if (&line.samples != line_) {
    line.samples.continueFrom(*std::exchange(line_, &line.samples));
    context_.timing.maxDelaySeconds = line.seconds;
  }
  if (!line_->readsShorter()) handle_->noteMovedTo(line);
  const GlideTiming& timing = context_.timing;
  if (isTableNew_) {
    tableAtSeconds_ = clock_.audioSeconds(table_->timeSeconds, timing.nowSeconds);
    rampEndsAtSeconds_ = timing.nowSeconds + table_->rampSeconds;
    rampCeiling_ = std::min(std::exchange(ceiling_, table_->volumeCeiling), table_->volumeCeiling);
  }
  const float volume = handle_->volume();
  const float before = std::min(std::exchange(uncappedVolume_, volume), rampCeiling_);
  const float after = std::min(volume, rampCeiling_);
  const float oldVolume = std::exchange(context_.volume, std::min(volume, ceiling_));
  PathContext context = context_;
  if (after != before) context.volumeChange = after / before;

  const bool hasBudgetChanged = hasRoomForTable() && tapBudget_.update(*table_, volumeDb_, thresholds);
  if (const bool isNew = std::exchange(isTableNew_, false); isNew || hasBudgetChanged) {
    const double blocks = std::max(rampEndsAtSeconds_ - timing.nowSeconds, 0.0) * timing.sampleRate / kBlockFrames;
    context.tableBlocks = std::max(context.rampBlocks, static_cast<int>(blocks + 0.5));
    context.coastSeconds = table_->coastSeconds;
    if (isNew) context.onsetShare = table_->onsetShare;
    context.commonError = followStraightLine(context);
    if (context.tableBlocks > context.rampBlocks) context.growth = taps_.growthTo(*table_, context);
    // A tap that is shed for lack of time must not go on taking it.
    context.fadeOutBlocks = hasBudgetChanged && thresholds.isUrgent ? context.rampBlocks : context.tableBlocks;
    const TapCulling culling(*table_, tapBudget_.taps);
    taps_.take(*table_, culling, tapBudget_.hrirs, tableAtSeconds_, context);
    reverb_.send().take(*table_, culling, tableAtSeconds_, context);
  } else if (context.volume != oldVolume) {
    taps_.retargetGains(context);
    reverb_.send().retargetGains(context);
  }
}

bool VoiceRenderer::playFlat(std::span<const BusRoute::Branch> branches, float* mono) {
  const Ramp<1>::Point volume{handle_->volume()};
  if (context_.isFirstBlock) {
    flatRamp_.reset(volume);
    flatVolume_.reset(volume);
  }
  flatRamp_.setTarget(volume, context_.rampBlocks);
  flatVolume_.push(flatRamp_.step());
  Stereo ears;
  if (!dry_.apply(handle_->transport(), ears)) return false;
  for (int ear = 0; ear < kEars; ++ear) {
    signalKernels().addScaled(ears[ear].samples, {0.5f}, mono);
    Block scaled;
    signalKernels().addScaled(ears[ear].samples, flatVolume_.curve(0), scaled.samples);
    for (const auto& [bus, share] : branches)
      signalKernels().addScaled(scaled.samples, share, bus->inputs().speakers[0][kFullBand][ear].samples);
  }
  return true;
}

bool VoiceRenderer::playTaps(const Head& head, TapScratch& scratch, std::span<const BusRoute::Branch> branches) {
  Block dry;
  const bool hasSound = isFlat_ ? playFlat(branches, dry.samples) : dry_.apply(handle_->transport(), dry.samples);
  if (dry_.hadBadSamples()) handle_->noteBadSamples();
  const double sampleRate = context_.timing.sampleRate;
  // A line that holds nothing but silence is left alone.
  if (hasSound || silentFrames_ < context_.timing.maxDelaySeconds * sampleRate + 4 * kBlockFrames)
    line_->write(dry.samples);

  const double longestDelay = std::max(taps_.longestDelaySeconds(), reverb_.send().longestDelaySeconds());
  const bool isAudible = hasSound || silentFrames_ < longestDelay * sampleRate + filterTailFrames_;
  silentFrames_ = hasSound ? 0 : silentFrames_ + kBlockFrames;
  if (isAudible && branches.size() > 1) {
    taps_.apply(*line_, context_, head, scratch, &scratch.crossfadeMix);
    distributeCrossfade(scratch.crossfadeMix, branches);
  } else {
    taps_.apply(*line_, context_, head, scratch, isAudible ? &branches[0].bus->inputs() : nullptr);
  }
  return isAudible;
}

Voice::State VoiceRenderer::apply(const Head& head, TapScratch& scratch, const TapThresholds& thresholds) {
  const std::span<const BusRoute::Branch> branches = route_.step(context_.isFirstBlock, context_.rampBlocks);
  if (!isReverberating_) {
    followHandle(thresholds);
    straight_.step(context_.timing);
    wasAudible_ = playTaps(head, scratch, branches);
  }
  reverb_.apply(wasAudible_ ? line_ : nullptr, table_->reverb, context_, *branches[0].bus);

  context_.timing.nowSeconds += kBlockFrames / context_.timing.sampleRate;
  context_.isFirstBlock = false;
  if (!isReverberating_ && !dry_.hasEnded()) return Voice::State::playing;
  if (wasAudible_) return Voice::State::ringingOut;
  isReverberating_ = true;
  ++tailAge_;
  return reverb_.isRinging() ? Voice::State::reverberating : Voice::State::done;
}

Voice::State VoiceRenderer::endWhilePaused() {
  isReverberating_ = true;
  wasAudible_ = false;
  return reverb_.isRinging() ? Voice::State::reverberating : Voice::State::done;
}

}  // namespace earshot::dsp
