// Renders one tap binaurally, through the HRIR nearest to its direction. A change of HRIR is crossfaded.
#pragma once

#include "dsp/primitives/history.h"
#include "dsp/primitives/smoothing.h"
#include "dsp/spatial/hrtf.h"

namespace earshot::dsp {

class TapHrir {
 public:
  // Shared by all taps.
  struct Scratch {
    explicit Scratch(const Hrtf& hrtf) : input(hrtf.tailFrames() + kBlockFrames) {}
    std::vector<float> input;
    Block filtered, other;
  };

  explicit TapHrir(const Hrtf& hrtf) : hrtf_(&hrtf), past_(hrtf.tailFrames()) {}

  // Adds to `out`. The direction is in the head's frame.
  void apply(const float* samples, const Vector& direction, const Spline<kPlanes>& gains, Scratch& scratch,
             StereoPlanes& out);
  void prefetch() const;
  void reset();

 private:
  const Hrtf* hrtf_;
  std::vector<float> past_;
  // The measured directions of the last three blocks, oldest first. Negative before the first.
  std::array<int, 3> recent_{-1, -1, -1};
};

}  // namespace earshot::dsp
