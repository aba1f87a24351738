// The reverb's input: reads a voice's delay line at the gliding delay of the straight path.
//
// Volume acts here, so a sound that is turned down or stopped leaves its tail ringing.
#pragma once

#include "dsp/voice/delay_line.h"
#include "dsp/voice/path_set.h"

namespace earshot::dsp {

class ReverbSend {
 public:
  bool hasRoomForTable() const { return paths_.hasRoomForTable(); }
  void take(const TapTable& table, const TapCulling& culling, double atSeconds, const PathContext& context);
  void retargetGains(const PathContext& context) { paths_.retargetGains(context); }
  // After the tails were cut. A sound that plays on would enter the reverb with a click, so it fades in again.
  void restart(const PathContext& context);

  // Adds a block to `out`, which is silent, and returns its energy. With no line, only the delays and gains advance.
  float apply(const DelayLine* line, const PathContext& context, float* out);
  // Factors on the envelope's energy. With the send's own gain, they add the energy of culled taps.
  const BandEnergies& bandWeights() const { return bandWeights_; }
  double longestDelaySeconds() const { return paths_.longestDelaySeconds(); }

 private:
  struct Send : LivePath<1> {
    Spline<1> gain;
    bool wasSounding = false;
  };

  PathSet<Send> paths_{1};
  BandEnergies bandWeights_{1, 1, 1};
};

}  // namespace earshot::dsp
