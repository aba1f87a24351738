// Runs a voice's send for one block, and moves it to another cluster when its bus or its envelope has changed.
#include "dsp/voice/voice_reverb.h"

#include <utility>

namespace earshot::dsp {
namespace {

// A voice whose envelope stays the same looks for a better cluster this often. Chosen by hand: sooner costs time, and
// later leaves a new crowd apart for longer.
constexpr int kReviewBlocks = 32;

// Stands in where a voice's reverb is switched off, so that its tail fades.
const Envelope kNoEnvelope;

}  // namespace

void VoiceReverb::abandon() {
  for (Membership& membership : memberships_) membership.end();
}

// A tail that sounds the same in the new place goes along, and so still follows the world.
void VoiceReverb::followJump(const Envelope& envelope, int rampBlocks) {
  for (Membership& membership : memberships_) {
    if (membership.cluster() && !ClusterPool::isAlike(membership.place(), envelope.outline))
      membership.leaveBehind(hadSound_ ? rampBlocks : 0);
  }
}

void VoiceReverb::review(const Envelope& envelope, bool hasSound, int rampBlocks, Bus& bus) {
  const auto sending = std::ranges::find_if(memberships_, &Membership::isSending);
  const ClusterPool::Place present = sending == memberships_.end() ? ClusterPool::Place{} : sending->place();
  const bool isPlaced = present.cluster ? present.cluster->bus() == &bus : !hasSound || hadSound_;
  const bool isDue = --blocksToReview_ <= 0 || envelope.serial != reviewedSerial_ || !isPlaced;
  // After a jump the new place's reverb rises while the old one's send falls.
  const auto isFading = [](const Membership& membership) {
    return membership.isFading() && !membership.isLeftBehind();
  };
  if (!isDue || bus.isFrozen() || (hadSound_ && std::ranges::any_of(memberships_, isFading))) return;
  reviewedSerial_ = envelope.serial;
  blocksToReview_ = kReviewBlocks;

  // A sound that begins needs no fade, and one that has ended needs no new cluster.
  const int fadeBlocks = hadSound_ ? rampBlocks : 0;
  if (!hasSound) {
    if (present.cluster && (!isPlaced || ClusterPool::hasOutgrown(present, envelope.outline)))
      sending->leave(fadeBlocks);
    return;
  }
  const ClusterPool::Place chosen = pool_.choose(bus, envelope.outline, present, isProminent_);
  if (chosen.cluster == present.cluster && chosen.sendWeight == present.sendWeight) return;
  const auto spare = std::ranges::max_element(memberships_, {}, [](const Membership& membership) {
    return !membership.cluster() ? INT32_MAX : membership.isSending() ? -1 : membership.silentBlocks();
  });
  if (present.cluster) sending->leave(fadeBlocks);
  if (chosen.cluster) spare->join(chosen, pool_.newMemberId(), fadeBlocks);
}

void VoiceReverb::apply(const DelayLine* line, const ReverbEntry& entry, const PathContext& context, Bus& bus) {
  const Envelope& envelope = entry.envelope ? *entry.envelope : kNoEnvelope;
  const bool hasJumped = std::exchange(place_, entry.place) != entry.place && entry.place != 0;
  if (hasJumped) followJump(envelope, context.rampBlocks);
  if (bus_ == &bus && cutCount_ != bus.cutCount()) {
    send_.restart(context);
    hadSound_ = false;
  }
  bus_ = &bus;
  cutCount_ = bus.cutCount();

  Block samples;
  const float energy = send_.apply(line, context, samples.samples);
  if (energy > 0 || isRinging()) {
    pool_.countVoice();
    review(envelope, energy > 0, context.rampBlocks, bus);
  }
  hadSound_ = energy > 0;
  for (Membership& membership : memberships_) {
    // A paused bus holds its clusters still, so this voice's record would run ahead of them.
    if (membership.cluster() && membership.cluster()->bus()->isFrozen()) membership.end();
    if (!membership.cluster()) continue;
    const Envelope* followed = !membership.isLeftBehind() ? &envelope : place_ == 0 ? &kNoEnvelope : nullptr;
    membership.apply(samples.samples, energy, followed, send_.bandWeights());
  }
}

}  // namespace earshot::dsp
