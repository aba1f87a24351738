// Plays a voice's envelope: reads its history at each feed's delay into the bus's diffusers.
#pragma once

#include "dsp/reverb/envelope.h"
#include "dsp/reverb/octave_history.h"
#include "dsp/voice/bus_route.h"

namespace earshot::dsp {

class ReverbFeeds {
 public:
  ReverbFeeds(const OctaveBands& bands, int rampBlocks);

  // Adds one block. It crossfades to a new envelope once the last crossfade has ended. Null stands for no reverb.
  void apply(const Envelope* envelope, const OctaveHistory& history, std::span<const BusRoute::Branch> branches);
  // Whether any feed has yet to read what the history holds.
  bool isRinging(const OctaveHistory& history) const { return history.hasSoundWithin(std::max(blocks_, oldBlocks_)); }

 private:
  void follow(const Envelope* envelope, const OctaveHistory& history, const Masking& masking);
  void keepAudible(std::span<const Feed> all, const OctaveHistory& history, const Masking& masking);

  const OctaveBands& bands_;
  std::vector<Feed> feeds_, oldFeeds_;
  int blocks_ = 0, oldBlocks_ = 0;
  int serial_ = 0;
  bool isMasked_ = false;
  // What all its feeds bring, whether they are kept or not. It is only known in a crowd.
  OctavePowers powers_{};
  bool wasRinging_ = false;
  int fadeBlocks_;
  int fadeBlocksLeft_ = 0;
};

}  // namespace earshot::dsp
