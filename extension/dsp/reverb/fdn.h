// One feedback delay network (FDN), with the same decay at all frequencies, and the direction of its output.
#pragma once

#include "dsp/primitives/ring_buffer.h"
#include "dsp/primitives/smoothing.h"
#include "dsp/reverb/fdn_design.h"
#include "dsp/reverb/fdn_kernels.h"
#include "dsp/spatial/spherical_harmonics.h"

namespace earshot::dsp {

class Fdn {
 public:
  struct Scratch {
    std::array<Block, kFdnLines> lines;
    std::array<Block, kFdnOutputs> outputs;
  };

  Fdn(const FdnDesign& design, double nepersPerFrame, int rampBlocks);

  // Adds to the field's full-band plane. The length of `meanDirection` is the input's directional share.
  void apply(const Block& input, const Vector& meanDirection, Scratch& scratch, Field& field);
  void reset();
  // False once the tail has died away. The FDN then sleeps, and costs almost nothing.
  bool isRinging() const { return power_ > kSilentPower; }

 private:
  // −130 dB. Chosen by hand, to be inaudible in any output: higher cuts tails short, and lower keeps an FDN awake
  // longer.
  static constexpr float kSilentPower = 1e-13f;

  // Indices of gains. Those after kDiffuse and before the last two are the harmonics of the plane wave.
  enum SteeringGain { kDiffuse, kWaveFromPressure = kHarmonics, kWaveFromSpare, kSteeringGains };

  struct Line {
    FdnLineDesign design;
    float feedbackGain = 0;
    RingBuffer ring;
  };

  void runDelayLines(const Block& input, Scratch& scratch);
  void steer(float inputEnergy, const Vector& meanDirection);

  RingBuffer input_;
  std::array<Line, kFdnLines> lines_;
  float powerKeptPerBlock_;
  int rampBlocks_;
  // The expected power of the output, and the mean direction of its inputs, weighted by what is left of their energy.
  float power_ = 0;
  Vector meanDirection_{};
  Ramp<kSteeringGains> steeringRamp_;
  Spline<kSteeringGains> steering_;
};

}  // namespace earshot::dsp
