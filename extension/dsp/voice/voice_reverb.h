// One voice's part of the late reverb: its send, and the clusters that the send goes to or has gone to.
#pragma once

#include "dsp/feeds/membership.h"
#include "dsp/feeds/reverb_send.h"

namespace earshot::dsp {

class VoiceReverb {
 public:
  VoiceReverb(ClusterPool& pool, bool isProminent) : pool_(pool), isProminent_(isProminent) {}

  ReverbSend& send() { return send_; }
  const ReverbSend& send() const { return send_; }
  void prefetch() const { dsp::prefetch(this); }
  // With no line, only what it has sent plays. `entry` must stay valid until the end of the block.
  void apply(const DelayLine* line, const ReverbEntry& entry, const PathContext& context, Bus& bus);
  // Its tail rings out as it is, and no longer follows its envelope.
  void abandon();
  bool isRinging() const { return std::ranges::any_of(memberships_, &Membership::cluster); }

 private:
  void followJump(const Envelope& envelope, int rampBlocks);
  void review(const Envelope& envelope, bool hasSound, int rampBlocks, Bus& bus);

  ClusterPool& pool_;
  bool isProminent_;
  ReverbSend send_;
  // The present one, and two that still ring. A voice that moves on more often abandons the oldest.
  std::array<Membership, 3> memberships_;
  const Bus* bus_ = nullptr;
  int cutCount_ = 0;
  double place_ = 0;
  bool hadSound_ = false;
  int reviewedSerial_ = 0;
  int blocksToReview_ = 0;
};

}  // namespace earshot::dsp
