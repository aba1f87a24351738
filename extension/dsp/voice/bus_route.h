// The bus that a voice plays on. A change is a crossfade, since the two buses may differ in volume or be muted.
#pragma once

#include "dsp/mixer/bus.h"

namespace earshot::dsp {

class BusRoute {
 public:
  struct Branch {
    Bus* bus = nullptr;
    Curve share;
  };

  explicit BusRoute(Bus& bus) : branches_{{{&bus, {1}}, {}}} {}

  // Takes effect once a crossfade that is under way has ended.
  void setTarget(Bus& bus) { wanted_ = &bus; }
  // Returns this block's buses: one, or the new and the old, whose shares add up to 1.
  std::span<const Branch> step(bool isFirstBlock, int rampBlocks);

 private:
  std::array<Branch, 2> branches_;
  Bus* wanted_ = nullptr;
  Ramp<1> ramp_;
  Spline<1> newShare_;
};

// During a crossfade a voice's taps are mixed once, into `crossfadeMix`. This adds that to each bus, and clears it.
void distributeCrossfade(Bus::TapInputs& crossfadeMix, std::span<const BusRoute::Branch> branches);

}  // namespace earshot::dsp
