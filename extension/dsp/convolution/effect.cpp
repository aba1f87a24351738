#include "dsp/convolution/effect.h"

namespace earshot::convolution {

void Effect::setResponse(std::shared_ptr<const Response> response) {
  response_ = std::move(response);
  for (const auto& berth : berths_) berth->lane.offer(response_);
}

void Effect::tend(int pairs, double elapsedSeconds) {
  for (const auto& berth : berths_) berth->lane.tend(elapsedSeconds, mixRateHz_);
  for (int pair = 0; pair < dsp::kSpeakerPairs; ++pair) {
    std::atomic<Berth*>* link = &firstBerths_[pair];
    for (int wanted = std::max<int>(pair < pairs, ports_[pair]); wanted > 0; --wanted) {
      if (!link->load()) {
        Berth& berth = *berths_.emplace_back(std::make_unique<Berth>());
        berth.lane.tend(0, mixRateHz_);
        if (response_) berth.lane.offer(response_);
        link->store(&berth);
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

Port::Port(std::shared_ptr<Effect> effect, int pair) : effect_(std::move(effect)), pair_(pair) {
  ++effect_->ports_[pair_];
}

Port::~Port() {
  if (berth_) berth_->isTaken = false;
  --effect_->ports_[pair_];
}

void Port::process(const float* input, float* output) {
  // Not in the constructor, when the instance that this one replaces may still hold the lane.
  for (Effect::Berth* berth = effect_->firstBerths_[pair_]; berth && !berth_; berth = berth->next) {
    if (berth->isTaken.exchange(true)) continue;
    berth_ = berth;
    if (passedDry_) berth_->lane.joinSound(*passedDry_);
  }
  const Levels levels = effect_->levels_.load(std::memory_order_relaxed);
  if (berth_) return berth_->lane.process(input, output, levels);
  if (!passedDry_) passedDry_ = levels.dry;
  for (int i = 0; i < kChannels * kBlockFrames; ++i) {
    const float sample = *passedDry_ * input[i];
    output[i] = std::isfinite(sample) ? sample : 0;
  }
}

}  // namespace earshot::convolution
