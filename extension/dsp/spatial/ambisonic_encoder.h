// Encodes taps into an ambisonic field. It adds them in batches, which saves most of the traffic to its 18 channels.
#pragma once

#include "dsp/voice/tap_kernels.h"

namespace earshot::dsp {

class AmbisonicEncoder {
 public:
  // Where to put the next tap's signal.
  float* nextSignal() { return rows_[rowCount_].signal.samples; }
  // Takes that signal. All signals between two flushes go to one field.
  void add(const Spline<kRowGains>& gains, Field& field);
  void flush(Field& field);

 private:
  std::array<MixRow, kMaxRows> rows_;
  int rowCount_ = 0;
};

}  // namespace earshot::dsp
