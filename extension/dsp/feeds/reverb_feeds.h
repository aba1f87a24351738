// Plays an envelope: reads a history at each feed's delay into a bus's diffusers.
#pragma once

#include "dsp/feeds/envelope.h"
#include "dsp/mixer/bus.h"

namespace earshot::dsp {

class ReverbFeeds {
 public:
  ReverbFeeds(const OctaveBands& bands, int fadeBlocks);

  // Whether the last crossfade has ended.
  bool canFollow() const { return fadeBlocksLeft_ == 0; }
  // Crossfades to an envelope, whose feeds are drawn from `seed` and scaled by `gains`.
  void follow(const Envelope& envelope, uint32_t seed, const WindowedValues& gains);
  // Adds one block.
  void apply(const OctaveHistory& history, Bus& bus);
  // Whether any feed has yet to read what the history holds.
  bool isRinging(const OctaveHistory& history) const { return history.hasSoundWithin(blocks_); }
  void clear();

 private:
  const OctaveBands& bands_;
  std::vector<Feed> feeds_, oldFeeds_;
  // Of the longest envelope so far, since the listener may come back to where that was heard.
  int blocks_ = 0;
  // The history's, as of the last block.
  int silentBlocks_ = INT32_MAX;
  int fadeBlocks_;
  int fadeBlocksLeft_ = 0;
};

}  // namespace earshot::dsp
