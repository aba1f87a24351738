// The reverb's input: the send that takes a voice's delayed sound into the late reverb of its bus.
//
// It reads the voice's delay line at one gliding delay (the pre-delay), and passes that to `Reverb::addInput` with a
// weight for each band of each FDN. send_weights.h works out the weights.
#pragma once

#include "dsp/voice/bus_route.h"
#include "dsp/voice/path_set.h"

namespace earshot::dsp {

class ReverbSend {
 public:
  bool hasRoomForTable() const { return paths_.hasRoomForTable(); }
  void take(const TapTable& table, const TapCulling& culling, double atSeconds, const PathContext& context);
  void retargetGains(const PathContext& context) { paths_.retargetGains(context); }

  // With no branch, the delays and gains advance but nothing is sent.
  void apply(const DelayLine& line, const PathContext& context, std::span<const BusRoute::Branch> branches);
  double longestDelaySeconds() const { return paths_.longestDelaySeconds(); }

 private:
  struct Send : LivePath<kSendWeights> {
    Vector meanDirection{};
    Spline<kSendWeights> weights;
    bool wasSounding = false;
  };

  PathSet<Send> paths_{1};
};

}  // namespace earshot::dsp
