#include "dsp/reverb/fdn.h"

namespace earshot::dsp {

// Every delay loses in proportion to its length (Jot), so the response is the lossless one times an exponential.
Network::Network(const NetworkDesign& design, double nepersPerFrame, int rampBlocks)
    : input_(design.back().frames),
      powerKeptPerBlock_(std::exp(-2 * nepersPerFrame * kBlockFrames)),
      rampBlocks_(rampBlocks) {
  for (int i = 0; i < kLines; ++i) {
    const NetworkLine& line = design[i];
    const float kept = std::exp(-nepersPerFrame * line.frames);
    lines_[i] = {line, kHadamardGain * line.sign * kept, Ring(line.frames)};
    for (Pulse& pulse : lines_[i].design.pulses) {
      pulse.gain *= kHadamardGain * std::exp(-nepersPerFrame * pulse.delayFrames);
    }
  }
}

void Network::reset() {
  input_.reset();
  for (Line& line : lines_) line.ring.reset();
  power_ = 0;
}

void Network::circulate(const Block& input, Scratch& scratch) {
  const LateKernels& kernels = lateKernels();
  std::copy_n(input.samples, kBlockFrames, input_.advance());
  input_.commit();
  float* entrances[kLines];
  ScaledSignal terms[kMaxPulses + 1];
  for (int i = 0; i < kLines; ++i) {
    Line& line = lines_[i];
    entrances[i] = line.ring.advance();
    terms[0] = {line.ring.delayed(line.design.frames), line.feedbackGain};
    int count = 1;
    for (const Pulse& pulse : line.design.pulses) terms[count++] = {input_.delayed(pulse.delayFrames), pulse.gain};
    kernels.sum(terms, count, scratch.lines[i].samples);
  }
  kernels.scatter(scratch.lines.data(), entrances);
  for (Line& line : lines_) line.ring.commit();
  kernels.listen(scratch.lines.data(), scratch.outputs.data());
}

// The field is a plane wave plus independent diffuse sound. The wave is made partly of the pressure and partly of a
// spare output, in such a way that the pressure itself is the same however the tail is steered.
void Network::steer(float inputEnergy, const Vector& pull) {
  const float earlierPower = power_ * powerKeptPerBlock_;
  power_ = earlierPower + inputEnergy;
  if (power_ > 0) {
    for (int i = 0; i < 3; ++i) pull_[i] += inputEnergy / power_ * (pull[i] - pull_[i]);
  }
  const float share = std::min(std::sqrt(dot(pull_, pull_)), 1.0f);
  Spline<kSteeringGains>::Point gains;
  std::ranges::copy(harmonicsOf(normalized(pull_)), gains.begin());
  gains[kDiffuse] = std::sqrt(1 - share);
  gains[kWaveFromPressure] = share;
  gains[kWaveFromSpare] = std::sqrt(share * (1 - share));

  // A shot that drowns what was ringing has its direction at once.
  constexpr float kDrownedShare = 1e-4f;
  if (earlierPower <= kDrownedShare * inputEnergy) {
    steeringRamp_.reset(gains);
    steering_.reset(gains);
  } else {
    steeringRamp_.aim(gains, rampBlocks_);
    steering_.push(steeringRamp_.step());
  }
}

void Network::apply(const Block& input, const Vector& pull, Scratch& scratch, Field& field) {
  const SignalKernels& kernels = signalKernels();
  const bool wasRinging = isRinging();
  steer(kernels.energy(input.samples), pull);
  if (!isRinging()) {
    if (wasRinging) reset();
    power_ = 0;
    return;
  }
  circulate(input, scratch);
  const float* pressure = scratch.outputs[kPressure].samples;
  kernels.addScaled(pressure, {1}, field[kPressure].samples);
  Block wave;
  kernels.addScaled(pressure, steering_.curve(kWaveFromPressure), wave.samples);
  kernels.addScaled(scratch.outputs.back().samples, steering_.curve(kWaveFromSpare), wave.samples);
  for (int i = 1; i < kHarmonics; ++i) {
    kernels.addScaled(scratch.outputs[i].samples, steering_.curve(kDiffuse), field[i].samples);
    kernels.addScaled(wave.samples, steering_.curve(i), field[i].samples);
  }
}

}  // namespace earshot::dsp
