// One feedback-delay network, with one decay at all frequencies, and the steering of what it gives out.
#pragma once

#include "dsp/primitives/history.h"
#include "dsp/reverb/fdn_design.h"
#include "dsp/spatial/spherical_harmonics.h"

namespace earshot::dsp {

class Network {
 public:
  struct Scratch {
    std::array<Block, kLines> lines;
    std::array<Block, kNetworkOutputs> outputs;
  };

  Network(const NetworkDesign& design, double nepersPerFrame, int rampBlocks);

  // Adds to the field's whole plane. `pull` is the direction of the input's tail, times its directional share.
  void apply(const Block& input, const Vector& pull, Scratch& scratch, Field& field);
  void reset();
  // False once the tail is below any output's last bit.
  bool isRinging() const { return power_ > kSilentPower; }

 private:
  static constexpr float kSilentPower = 1e-13f;

  // Between the first and the last two lie the harmonics of the plane wave.
  enum SteeringGain { kDiffuse, kWaveFromPressure = kHarmonics, kWaveFromSpare, kSteeringGains };

  struct Line {
    NetworkLine design;
    float feedbackGain = 0;
    Ring ring;
  };

  void circulate(const Block& input, Scratch& scratch);
  void steer(float inputEnergy, const Vector& pull);

  Ring input_;
  std::array<Line, kLines> lines_;
  float powerKeptPerBlock_;
  int rampBlocks_;
  // The expected power of the output, and the mean pull of what makes it up.
  float power_ = 0;
  Vector pull_{};
  Ramp<kSteeringGains> steeringRamp_;
  Spline<kSteeringGains> steering_;
};

}  // namespace earshot::dsp
