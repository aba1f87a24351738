#include "dsp/reverb/reverb.h"

#include "dsp/reverb/crossover.h"
#include "dsp/reverb/send_weights.h"

namespace earshot::dsp {

// Both crossovers fall by 55 dB within about 30 Hz. With less, a band that rings longer soon drowns its neighbour.
Reverb::Reverb(const NetworkDesign& design, int sampleRate)
    : crossovers_{designCrossover(cyclesPerFrame(layout::Bands::lowMidHz, sampleRate), 5, 0.84),
                  designCrossover(cyclesPerFrame(layout::Bands::midHighHz, sampleRate), 8, 0.975)} {
  networks_.reserve(kNetworks);
  for (int i = 0; i < kNetworks; ++i) {
    networks_.emplace_back(design, networkNepersPerSecond(i) / sampleRate, rampBlocksAt(sampleRate));
  }
}

void Reverb::reset() {
  crossoverStates_ = {};
  for (Network& network : networks_) network.reset();
}

bool Reverb::isRinging() const { return std::ranges::any_of(networks_, &Network::isRinging); }

void Reverb::feed(const float* samples, const Spline<kLateWeights>& weights, const Vector& pull) {
  const SignalKernels& kernels = signalKernels();
  const float energy = kernels.energy(samples);
  if (energy == 0) return;
  for (int i = 0; i < kLateWeights; ++i) {
    const Curve weight = weights.curve(i);
    if (weight.isZero()) continue;
    const int network = i % kNetworks;
    kernels.addScaled(samples, weight, feeds_[network][i / kNetworks].samples);
    isFed_[network] = true;
    Intake& intake = intakes_[network];
    const float fed = energy * weights.now[i] * weights.now[i];
    intake.energy += fed;
    for (int axis = 0; axis < 3; ++axis) intake.weightedPull[axis] += fed * pull[axis];
  }
}

void Reverb::applyGroup(int group, Field& field) {
  const int first = group * kNetworkGroup;
  const auto isAwake = [&](int network) { return isFed_[network] || networks_[network].isRinging(); };
  bool isAnyAwake = false;
  for (int i = first; i < first + kNetworkGroup; ++i) isAnyAwake |= isAwake(i);
  if (!isAnyAwake) return;

  lateKernels().mergeBands(&feeds_[first], crossovers_.data(), crossoverStates_[group].data(), merged_.data());
  for (int i = first; i < first + kNetworkGroup; ++i) {
    if (!isAwake(i)) continue;
    if (const Intake& intake = intakes_[i]; intake.energy > 0) {
      for (int axis = 0; axis < 3; ++axis) pulls_[i][axis] = intake.weightedPull[axis] / intake.energy;
    }
    networks_[i].apply(merged_[i - first], pulls_[i], scratch_, field);
    if (isFed_[i]) feeds_[i] = {};
    intakes_[i] = {};
    isFed_[i] = false;
  }
}

void Reverb::apply(Field& field) {
  for (int group = 0; group < kNetworks / kNetworkGroup; ++group) applyGroup(group, field);
}

}  // namespace earshot::dsp
