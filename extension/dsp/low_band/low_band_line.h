// The low band of a voice's sound, kept at a reduced rate for its taps to read.
//
// The band's filter has linear phase, so it is late. A tap reads that much sooner, and its travel time hides the delay.
#pragma once

#include "dsp/low_band/low_band_kernels.h"
#include "dsp/low_band/low_rate.h"
#include "dsp/primitives/ring_buffer.h"

namespace earshot::dsp {

class LowBandLine {
 public:
  // A tap with less delay than this, 2 m of travel, gets its low band late. It sets the filter's length, and leaves the
  // edge between low and mid about 200 Hz wide. Chosen by hand: longer is steeper, and is late for more taps.
  static constexpr double kLookAheadSeconds = 0.006;

  // `alignedFrames` is the latency of the other bands, up to where LowBandField joins them.
  LowBandLine(int maxDelayFrames, int alignedFrames, int sampleRate);

  // Copies so many of the newest frames, counted at the full rate.
  void continueFrom(const LowBandLine& shorter, int frames);
  // The `kBinomialPastFrames` before the block must be its past.
  void write(const float* samples);
  // The same tap's place in this line. Both are in frames of the full rate.
  DelayCurve ageOf(const DelayCurve& delay) const;
  void prefetchNext() const { ring_.prefetchNext(); }
  void prefetch(const DelayCurve& age) const;
  // Fills `rate().blockFrames()` frames.
  void read(const DelayCurve& age, float* out) const;

  const LowRate& rate() const { return rate_; }
  // How long a sample goes on sounding after the delay of a tap that reads it.
  int tailFrames() const { return (2 * halfLength_ + kMarginFrames + 4) * rate_.factor(); }

 private:
  // Keeps the spline's last point out of the future.
  static constexpr int kMarginFrames = 2;

  LowRate rate_;
  int halfLength_;
  // A tap's age less its delay.
  int offsetFrames_;
  std::vector<float> taps_;
  std::array<std::array<float, kBinomialPastFrames>, LowRate::kMaxHalvings - 1> pasts_{};
  std::vector<float> filterPast_;
  RingBuffer ring_;
};

// The gain of the low band's difference from the mid band, for a tap whose low band comes `lateSeconds` late. The two
// then add out of phase, and this keeps the band's energy.
float lateLowDifference(float mid, float difference, double lateSeconds);

}  // namespace earshot::dsp
