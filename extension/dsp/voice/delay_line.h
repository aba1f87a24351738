// A voice's delay line, which every tap reads at its own fractional, changing delay.
//
// The signal is oversampled by two on the way in, once for all taps, so that each read needs only a three-point spline.
// The oversampling filter undoes that spline's loss of treble.
#pragma once

#include "dsp/low_band/low_band_line.h"
#include "dsp/primitives/history.h"
#include "dsp/primitives/ring_buffer.h"
#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

class DelayLine {
 public:
  // Added to every delay.
  static constexpr int kLatencyFrames = 11;

  DelayLine(int maxDelayFrames, int sampleRate);

  // Takes over from a shorter line. The past stays in that one, which must live while `readsShorter`. Copying it could
  // take megabytes in one block.
  void continueFrom(const DelayLine& shorter);
  bool readsShorter() const { return shorter_ != nullptr; }
  // For the next `write`, and a read at about this delay.
  void prefetch(int delayFrames) const;
  void write(const float* samples);
  // `upcomingFrames` is about the delay that will be read next, a hint for the cache.
  void read(const DelayCurve& delay, int upcomingFrames, float* out) const;
  // The same tap's low band, at its reduced rate.
  void readLowBand(const DelayCurve& delay, float* out) const { readLowBandAt(lowBand_.ageOf(delay), out); }
  void prefetchLowBand(const DelayCurve& delay) const { lowBand_.prefetch(lowBand_.ageOf(delay)); }
  // How long a sample rings in the filters, their latency included.
  int tailFrames() const { return lowBand_.tailFrames(); }

 private:
  // The same for the full band alone.
  static constexpr int kTailFrames = 2 * kLatencyFrames;

  using PhaseFilters = std::array<std::array<float, kFilterStep>, 2>;
  static PhaseFilters designFilters();
  bool isInShorter(const DelayCurve& delay) const;
  void readLowBandAt(const DelayCurve& age, float* out) const;

  const int maxDelayFrames_;
  const DelayLine* shorter_ = nullptr;
  // Since it took over from `shorter_`.
  int writtenFrames_ = 0;
  const PhaseFilters* filters_;
  std::array<float, kFilterStep> past_{};
  std::array<RingBuffer, 2> phases_;
  LowBandLine lowBand_;
};

}  // namespace earshot::dsp
