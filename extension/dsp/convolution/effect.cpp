// Creates a convolution's speaker pairs, and lends them to Godot's effect instances.
#include "dsp/convolution/effect.h"

namespace earshot::convolution {

void Effect::setResponse(std::shared_ptr<const Response> response) {
  response_ = std::move(response);
  for (const auto& slot : slots_) slot->speakerPair.queueResponse(response_);
}

void Effect::update(int pairs, double elapsedSeconds) {
  for (const auto& slot : slots_) slot->speakerPair.update(elapsedSeconds, mixRateHz_);
  for (int pair = 0; pair < dsp::kSpeakerPairs; ++pair) {
    std::atomic<Slot*>* link = &firstSlots_[pair];
    for (int wanted = std::max<int>(pair < pairs, instanceCounts_[pair]); wanted > 0; --wanted) {
      if (!link->load()) {
        Slot& slot = *slots_.emplace_back(std::make_unique<Slot>());
        slot.speakerPair.update(0, mixRateHz_);
        if (response_) slot.speakerPair.queueResponse(response_);
        link->store(&slot);
      }
      link = &link->load()->next;
    }
  }
}

int Effect::nextPair(int pairs) {
  pairs = std::clamp(pairs, 1, dsp::kSpeakerPairs);
  const int pair = nextPair_ % pairs;
  nextPair_ = (pair + 1) % pairs;
  return pair;
}

EffectInstance::EffectInstance(std::shared_ptr<Effect> effect, int pair) : effect_(std::move(effect)), pair_(pair) {
  ++effect_->instanceCounts_[pair_];
}

EffectInstance::~EffectInstance() {
  if (slot_) slot_->isTaken = false;
  --effect_->instanceCounts_[pair_];
}

void EffectInstance::process(const float* input, float* output) {
  // Not in the constructor, when the instance that this one replaces may still hold the slot.
  for (Effect::Slot* slot = effect_->firstSlots_[pair_]; slot && !slot_; slot = slot->next) {
    if (slot->isTaken.exchange(true)) continue;
    slot_ = slot;
    if (passedDry_) slot_->speakerPair.fadeInFromDry(*passedDry_);
  }
  const Levels levels = effect_->levels_.load(std::memory_order_relaxed);
  if (slot_) return slot_->speakerPair.process(input, output, levels);
  if (!passedDry_) passedDry_ = levels.dry;
  for (int i = 0; i < kChannels * kBlockFrames; ++i) {
    const float sample = *passedDry_ * input[i];
    output[i] = std::isfinite(sample) ? sample : 0;
  }
}

}  // namespace earshot::convolution
