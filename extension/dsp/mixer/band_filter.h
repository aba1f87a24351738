// The three-band equaliser of a bus: filters its three planes (see block.h) and sums them.
//
// The filters have linear phase, which keeps every tap a compact pulse whatever its gains.
#pragma once

#include "dsp/primitives/history.h"

namespace earshot::dsp {

class BandFilter {
 public:
  explicit BandFilter(int sampleRate);

  static int latencyFramesAt(int sampleRate);

  void apply(const StereoPlanes& planes, Stereo& out);
  int tailFrames() const { return 2 * latencyFrames_; }

 private:
  int latencyFrames_;
  std::vector<float> lowPass_;
  std::vector<float> highPass_;
  std::array<std::array<History, kEars>, kPlanes> inputs_;
};

}  // namespace earshot::dsp
