// Output protection: an automatic gain control and a look-ahead limiter, which keep the sum of all buses in range.
//
// They give one gain for all buses. The slow gain control takes the lasting part of an overload, and the limiter takes
// the rest. Below full scale the gain is exactly 1.
#pragma once

#include "dsp/primitives/history.h"

namespace earshot::dsp {

class Protection {
 public:
  explicit Protection(int sampleRate);

  // Returns a gain for each frame of the sound, once that has been delayed by `latencyFrames`.
  const float* apply(const Stereo& sum, bool isOn);
  int latencyFrames() const { return lookAheadFrames_; }

 private:
  void updateSlowGain(float peak);
  void limit(const Stereo& sum, bool isOn, float slowStart);

  int lookAheadFrames_;
  int holdFrames_;
  float slowAttack_;
  float slowRelease_;
  double limiterRelease_;

  float slowGain_ = 1;
  double heldGain_ = 1;
  int holdLeft_ = 0;
  // The gain that each frame may have at most, before it is smoothed.
  History allowed_;
  Block gains_;
};

}  // namespace earshot::dsp
