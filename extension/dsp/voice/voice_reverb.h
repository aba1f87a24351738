// One voice's part of the late reverb: its send, the history that the send writes, and the feeds that read it.
#pragma once

#include "dsp/reverb/reverb_feeds.h"
#include "dsp/reverb/reverb_send.h"

namespace earshot::dsp {

class VoiceReverb {
 public:
  VoiceReverb(const OctaveBands& bands, int rampBlocks) : history_(bands), feeds_(bands, rampBlocks) {}

  ReverbSend& send() { return send_; }
  const ReverbSend& send() const { return send_; }
  // Before each block, and after its table has been taken.
  void followRings(EnvelopeStore& store, int& samplesToMove);
  // Forgets the past if the bus's tails have been cut since the last call.
  void followCuts(const Bus& bus, const PathContext& context);
  // With no line, only what is in the history plays. With no envelope, the tail fades out.
  void apply(const DelayLine* line, const Envelope* envelope, const PathContext& context,
             std::span<const BusRoute::Branch> branches);
  bool isRinging() const { return feeds_.isRinging(history_); }

 private:
  ReverbSend send_;
  OctaveHistory history_;
  ReverbFeeds feeds_;
  const Bus* bus_ = nullptr;
  int cutCount_ = 0;
};

}  // namespace earshot::dsp
