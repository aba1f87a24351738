// Plays a voice's envelope: reads its history at each feed's delay into the bus's diffusers.
#pragma once

#include "dsp/reverb/envelope.h"
#include "dsp/reverb/octave_history.h"
#include "dsp/voice/bus_route.h"

namespace earshot::dsp {

class ReverbFeeds {
 public:
  ReverbFeeds(const OctaveBands& bands, int rampBlocks);

  // Crossfades to it, once the last crossfade has ended. Call it before each block. Null stands for no reverb.
  void follow(const Envelope* envelope, const OctaveHistory& history);
  void apply(const OctaveHistory& history, std::span<const BusRoute::Branch> branches);
  // Whether any feed has yet to read what the history holds.
  bool isRinging(const OctaveHistory& history) const { return history.hasSoundWithin(std::max(blocks_, oldBlocks_)); }

 private:
  const OctaveBands& bands_;
  std::vector<Feed> feeds_, oldFeeds_;
  int blocks_ = 0, oldBlocks_ = 0;
  int serial_ = 0;
  int fadeBlocks_;
  int fadeBlocksLeft_ = 0;
};

}  // namespace earshot::dsp
