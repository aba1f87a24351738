// Makes a path's delay glide smoothly from one tap table to the next, which gives the Doppler effect.
//
// Tables arrive late and unevenly, so the delay is extrapolated, and followed with a continuous slope.
#pragma once

#include "dsp/voice/delay_line.h"

namespace earshot::dsp {

struct DelayTarget {
  double delaySeconds = 0;
  // Seconds of delay gained per second.
  double rate = 0;
  // The audio time at which both hold.
  double atSeconds = 0;
  // The table's own.
  double coastSeconds = 0;
  // How far it is behind the voice's earliest tap, and how fast that shrinks.
  double lagSeconds = 0, closingRate = 0;
};

// By how much a delay and its rate are out.
struct DelayError {
  double seconds = 0, rate = 0;
};

struct GlideTiming {
  double nowSeconds = 0;
  double sampleRate = 0;
  double maxDelaySeconds = 0;
};

class DelayGlide {
 public:
  // It starts out by `error`, and glides to the target from there.
  void reset(const DelayTarget& target, const GlideTiming& timing, const DelayError& error = {});
  DelayError errorAgainst(const DelayTarget& target, const GlideTiming& timing) const;
  // For a path that gets no more targets: takes `error` off where it is heading.
  void correct(const DelayError& error, double coastSeconds, const GlideTiming& timing);
  // False for a jump, which would chirp as a glide and has to be crossfaded.
  bool canReach(const DelayTarget& target, const GlideTiming& timing) const;
  void setTarget(const DelayTarget& target);
  // True while the voice's first sample has not yet arrived, by either the present delay or the target.
  bool isUnheard(const DelayTarget& target, const GlideTiming& timing) const;
  // The delay across the block that begins now.
  DelayCurve step(const GlideTiming& timing);

  double delaySeconds() const { return delaySeconds_; }

 private:
  DelayTarget target_;
  // Per second: the change of rate between the last two targets, and how much of it is expected to go on.
  double lastAcceleration_ = 0;
  double acceleration_ = 0;
  // The same for the square of the speed at which the path's ends pass each other, relative to the speed of sound.
  double lastMachSquared_ = 0;
  double machSquared_ = 0;
  double delaySeconds_ = 0;
  double rate_ = 0;
};

}  // namespace earshot::dsp
