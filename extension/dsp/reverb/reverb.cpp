// Sums the voices' sends, filters them into their bands, and runs the FDNs that are awake.
#include "dsp/reverb/reverb.h"

#include "dsp/primitives/signal_kernels.h"
#include "dsp/reverb/crossover.h"
#include "dsp/reverb/send_weights.h"

namespace earshot::dsp {
namespace {

// With these, both crossovers fall by 55 dB within about 30 Hz. With less, a band that rings longer soon drowns its
// neighbour. With more, the filters cost more and ring longer themselves, which spoils short decays in the low band.
constexpr int kLowMidSections = 5, kMidHighSections = 8;
constexpr double kLowMidSelectivity = 0.84, kMidHighSelectivity = 0.975;

}  // namespace

Reverb::Reverb(const FdnDesign& design, int sampleRate)
    : crossovers_{
          designCrossover(cyclesPerFrame(layout::Bands::lowMidHz, sampleRate), kLowMidSections, kLowMidSelectivity),
          designCrossover(cyclesPerFrame(layout::Bands::midHighHz, sampleRate), kMidHighSections,
                          kMidHighSelectivity)} {
  fdns_.reserve(kFdnCount);
  for (int i = 0; i < kFdnCount; ++i) {
    fdns_.emplace_back(design, fdnNepersPerSecond(i) / sampleRate, rampBlocksAt(sampleRate));
  }
}

void Reverb::reset() {
  crossoverStates_ = {};
  for (Fdn& fdn : fdns_) fdn.reset();
}

bool Reverb::isRinging() const { return std::ranges::any_of(fdns_, &Fdn::isRinging); }

void Reverb::addInput(const float* samples, const Spline<kSendWeights>& weights, const Vector& meanDirection) {
  const SignalKernels& kernels = signalKernels();
  const float energy = kernels.energy(samples);
  if (energy == 0) return;
  for (int i = 0; i < kSendWeights; ++i) {
    const Curve weight = weights.curve(i);
    if (weight.isZero()) continue;
    const int fdn = i % kFdnCount;
    kernels.addScaled(samples, weight, inputs_[fdn][i / kFdnCount].samples);
    hasInput_[fdn] = true;
    InputSummary& summary = summaries_[fdn];
    const float inputEnergy = energy * weights.now[i] * weights.now[i];
    summary.energy += inputEnergy;
    for (int axis = 0; axis < 3; ++axis) summary.weightedDirection[axis] += inputEnergy * meanDirection[axis];
  }
}

void Reverb::applyGroup(int group, Field& field) {
  const int first = group * kFdnGroupSize;
  const auto isAwake = [&](int fdn) { return hasInput_[fdn] || fdns_[fdn].isRinging(); };
  bool isAnyAwake = false;
  for (int i = first; i < first + kFdnGroupSize; ++i) isAnyAwake |= isAwake(i);
  if (!isAnyAwake) return;

  fdnKernels().mergeBands(&inputs_[first], crossovers_.data(), crossoverStates_[group].data(), merged_.data());
  for (int i = first; i < first + kFdnGroupSize; ++i) {
    if (!isAwake(i)) continue;
    if (const InputSummary& summary = summaries_[i]; summary.energy > 0) {
      for (int axis = 0; axis < 3; ++axis) meanDirections_[i][axis] = summary.weightedDirection[axis] / summary.energy;
    }
    fdns_[i].apply(merged_[i - first], meanDirections_[i], scratch_, field);
    if (hasInput_[i]) inputs_[i] = {};
    summaries_[i] = {};
    hasInput_[i] = false;
  }
}

void Reverb::apply(Field& field) {
  for (int group = 0; group < kFdnCount / kFdnGroupSize; ++group) applyGroup(group, field);
}

}  // namespace earshot::dsp
