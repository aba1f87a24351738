// A voice's way into its bus's reverb: one gliding path, with a weight for each band of each network.
#pragma once

#include "dsp/voice/bus_route.h"
#include "dsp/voice/path_set.h"

namespace earshot::dsp {

class LateFeed {
 public:
  bool hasRoomForTable() const { return paths_.hasRoomForTable(); }
  void take(const TapTable& table, const Folding& folding, double atSeconds, const PathContext& context);
  void aimGains(const PathContext& context) { paths_.aimGains(context); }

  // With no branch, the paths move on in silence.
  void apply(const DelayLine& line, const PathContext& context, std::span<const Route::Branch> branches);
  double longestDelaySeconds() const { return paths_.longestDelaySeconds(); }

 private:
  struct Feed : LivePath<kLateWeights> {
    Vector pull{};
    Spline<kLateWeights> weights;
    bool wasSounding = false;
  };

  PathSet<Feed> paths_{1};
};

}  // namespace earshot::dsp
