// A voice's delay line, which every tap reads at its own fractional, changing delay.
//
// The signal is oversampled by two on the way in, once for all taps, so that each read needs only a three-point spline.
// The oversampling filter undoes that spline's loss of treble.
#pragma once

#include "dsp/primitives/history.h"
#include "dsp/primitives/ring_buffer.h"
#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

// A delay across one block, in frames: frames + rate·n + curvature·n² at frame n. The rate stays below 1.
struct DelayCurve {
  double frames = 0;
  double rate = 0;
  double curvature = 0;
};

class DelayLine {
 public:
  // Added to every delay.
  static constexpr int kLatencyFrames = 11;
  // How long a sample rings in the filters, that latency included.
  static constexpr int kTailFrames = 2 * kLatencyFrames;

  explicit DelayLine(int maxDelayFrames);

  // Takes over from a shorter line. The past stays in that one, which must live while `readsShorter`. Copying it could
  // take megabytes in one block.
  void continueFrom(const DelayLine& shorter);
  bool readsShorter() const { return shorter_ != nullptr; }
  // For the next `write`, and a read at about this delay.
  void prefetch(int delayFrames) const;
  void write(const float* samples);
  // `upcomingFrames` is about the delay that will be read next, a hint for the cache.
  void read(const DelayCurve& delay, int upcomingFrames, float* out) const;

 private:
  using PhaseFilters = std::array<std::array<float, kFilterStep>, 2>;
  static PhaseFilters designFilters();

  const int maxDelayFrames_;
  const DelayLine* shorter_ = nullptr;
  // Since it took over from `shorter_`.
  int writtenFrames_ = 0;
  const PhaseFilters* filters_;
  std::array<float, kFilterStep> past_{};
  std::array<RingBuffer, 2> phases_;
};

}  // namespace earshot::dsp
