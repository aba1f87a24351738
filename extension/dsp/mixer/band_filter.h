// The filter of a bus's high band, for one pair of speakers (see the planes in block.h).
//
// Its phase is linear but for the last 200 Hz at its edge, which keeps every tap a compact pulse whatever its gains.
#pragma once

#include "dsp/primitives/history.h"

namespace earshot::dsp {

class BandFilter {
 public:
  // `highPass` is from `design`, and must outlive it.
  explicit BandFilter(std::span<const float> highPass);

  static std::vector<float> design(int sampleRate);
  static int latencyFramesAt(int sampleRate);

  // The full band must have been delayed by that latency already.
  void apply(const StereoPlanes& planes, Stereo& out);
  int tailFrames() const { return static_cast<int>(highPass_.size()); }

 private:
  std::span<const float> highPass_;
  std::array<History, kEars> inputs_;
};

}  // namespace earshot::dsp
