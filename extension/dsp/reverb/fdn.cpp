// Runs an FDN's delay lines for one block, and encodes its outputs as a partly directional ambisonic field.
#include "dsp/reverb/fdn.h"

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

// Every delay loses in proportion to its length (Jot), so the response is the lossless one times an exponential.
Fdn::Fdn(const FdnDesign& design, double nepersPerFrame, int rampBlocks)
    : input_(design.back().frames),
      powerKeptPerBlock_(std::exp(-2 * nepersPerFrame * kBlockFrames)),
      rampBlocks_(rampBlocks) {
  for (int i = 0; i < kFdnLines; ++i) {
    const FdnLineDesign& line = design[i];
    const float kept = std::exp(-nepersPerFrame * line.frames);
    lines_[i] = {line, kHadamardGain * line.sign * kept, RingBuffer(line.frames)};
    for (Pulse& pulse : lines_[i].design.pulses) {
      pulse.gain *= kHadamardGain * std::exp(-nepersPerFrame * pulse.delayFrames);
    }
  }
}

void Fdn::reset() {
  input_.reset();
  for (Line& line : lines_) line.ring.reset();
  power_ = 0;
}

void Fdn::runDelayLines(const Block& input, Scratch& scratch) {
  const FdnKernels& kernels = fdnKernels();
  std::copy_n(input.samples, kBlockFrames, input_.advance());
  input_.commit();
  float* lineInputs[kFdnLines];
  ScaledSignal terms[kMaxPulses + 1];
  for (int i = 0; i < kFdnLines; ++i) {
    Line& line = lines_[i];
    lineInputs[i] = line.ring.advance();
    terms[0] = {line.ring.delayed(line.design.frames), line.feedbackGain};
    int count = 1;
    for (const Pulse& pulse : line.design.pulses) terms[count++] = {input_.delayed(pulse.delayFrames), pulse.gain};
    kernels.sum(terms, count, scratch.lines[i].samples);
  }
  kernels.mixFeedback(scratch.lines.data(), lineInputs);
  for (Line& line : lines_) line.ring.commit();
  kernels.mixOutputs(scratch.lines.data(), scratch.outputs.data());
}

// The field is a plane wave plus independent diffuse sound. The wave is made partly of the pressure and partly of a
// spare output, in such a way that the pressure itself is the same however the reverb is steered.
void Fdn::steer(float inputEnergy, const Vector& meanDirection) {
  const float earlierPower = power_ * powerKeptPerBlock_;
  power_ = earlierPower + inputEnergy;
  if (power_ > 0) {
    for (int i = 0; i < 3; ++i) meanDirection_[i] += inputEnergy / power_ * (meanDirection[i] - meanDirection_[i]);
  }
  const float share = std::min(std::sqrt(dot(meanDirection_, meanDirection_)), 1.0f);
  Spline<kSteeringGains>::Point gains;
  std::ranges::copy(harmonicsOf(normalized(meanDirection_)), gains.begin());
  gains[kDiffuse] = std::sqrt(1 - share);
  gains[kWaveFromPressure] = share;
  gains[kWaveFromSpare] = std::sqrt(share * (1 - share));

  // A shot this far (40 dB) above what was ringing takes its direction at once. Chosen by hand: a larger share makes an
  // audible tail jump, and a smaller one starts more shots from the old direction.
  constexpr float kMaskedShare = 1e-4f;
  if (earlierPower <= kMaskedShare * inputEnergy) {
    steeringRamp_.reset(gains);
    steering_.reset(gains);
  } else {
    steeringRamp_.setTarget(gains, rampBlocks_);
    steering_.push(steeringRamp_.step());
  }
}

void Fdn::apply(const Block& input, const Vector& meanDirection, Scratch& scratch, Field& field) {
  const SignalKernels& kernels = signalKernels();
  const bool wasRinging = isRinging();
  steer(kernels.energy(input.samples), meanDirection);
  if (!isRinging()) {
    if (wasRinging) reset();
    power_ = 0;
    return;
  }
  runDelayLines(input, scratch);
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
