// Turns the delays of tables, which come late and unevenly, into a delay whose slope is continuous.
#pragma once

#include <limits>

#include "dsp/voice/delay_line.h"

namespace earshot::dsp {

// Maps a table's game time to audio time. The offset between them is only seen through the jitter of arrival,
// so it is followed slowly.
class TableClock {
 public:
  double audioSeconds(double tableSeconds, double nowSeconds);

 private:
  double offsetSeconds_ = std::numeric_limits<double>::quiet_NaN();
  double lastTableSeconds_ = 0;
};

struct DelayTarget {
  double delaySeconds = 0;
  double rate = 0;
  // The audio time at which both hold.
  double atSeconds = 0;
};

struct GlideTiming {
  double nowSeconds = 0;
  double sampleRate = 0;
  double maxDelaySeconds = 0;
};

class Glide {
 public:
  void reset(const DelayTarget& target, const GlideTiming& timing);
  // False for a jump, which would chirp as a glide and has to be crossfaded.
  bool canReach(const DelayTarget& target, const GlideTiming& timing) const;
  void aim(const DelayTarget& target);
  // True while the voice's first sample is still on its way, along the path as it is and as it is to be.
  bool isUnheard(const DelayTarget& target, const GlideTiming& timing) const;
  // The delay across the block that begins now.
  DelayCurve step(const GlideTiming& timing);

  double delaySeconds() const { return delaySeconds_; }

 private:
  DelayTarget target_;
  // Per second: the change of rate between the last two targets, and how much of it is expected to go on.
  double lastAcceleration_ = 0;
  double acceleration_ = 0;
  // The same for the square of the speed at which the path's ends seem to pass each other, over that of sound.
  double lastPassing_ = 0;
  double passing_ = 0;
  double delaySeconds_ = 0;
  double rate_ = 0;
};

}  // namespace earshot::dsp
