// The reverb's input: reads a voice's delay line at the gliding delay of the straight path, into its history.
//
// Volume acts here, so a sound that is turned down or stopped leaves its tail ringing.
#pragma once

#include "dsp/reverb/octave_history.h"
#include "dsp/voice/delay_line.h"
#include "dsp/voice/path_set.h"

namespace earshot::dsp {

class ReverbSend {
 public:
  bool hasRoomForTable() const { return paths_.hasRoomForTable(); }
  void take(const TapTable& table, const TapCulling& culling, double atSeconds, const PathContext& context);
  void retargetGains(const PathContext& context) { paths_.retargetGains(context); }
  // After the history was cleared. A sound that plays on would enter it with a click, so it fades in again.
  void restart(const PathContext& context);

  // With no line, the delays and gains advance, and silence is written.
  void apply(const DelayLine* line, const PathContext& context, OctaveHistory& history);
  double longestDelaySeconds() const { return paths_.longestDelaySeconds(); }

 private:
  struct Send : LivePath<1> {
    Spline<1> gain;
    bool wasSounding = false;
  };

  PathSet<Send> paths_{1};
  // These add the energy of culled taps.
  Ramp<kBands> bandRamp_;
  Spline<kBands> bandGains_;
};

}  // namespace earshot::dsp
