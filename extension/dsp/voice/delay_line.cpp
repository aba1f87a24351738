// Designs the oversampling filter, and writes and reads the delay line.
#include "dsp/voice/delay_line.h"

#include <numbers>
#include <numeric>

#include "dsp/mixer/band_filter.h"
#include "dsp/primitives/kaiser.h"
#include "dsp/voice/tap_kernels.h"

namespace earshot::dsp {
namespace {

// The filter and the spline delay by 7 frames. The rest keeps the spline's last point out of the future.
constexpr int kMarginFrames = DelayLine::kLatencyFrames - 7;
// Two successive lines share this much, so that any read lies wholly in one: it spans up to two blocks.
constexpr int kSharedFrames = 3 * kBlockFrames;

// The inverse of the spline's response up to the original Nyquist frequency, `time` oversampled frames from its peak.
double idealResponse(double time) {
  constexpr int kSteps = 256;
  double sum = 0;
  for (int step = 0; step < kSteps; ++step) {
    const double radians = (step + 0.5) / kSteps * std::numbers::pi / 2;
    sum += std::cos(radians * time) * std::pow(radians / 2 / std::sin(radians / 2), 3);
  }
  return sum;
}

}  // namespace

DelayLine::PhaseFilters DelayLine::designFilters() {
  // Of the Kaiser window: as large as leaves 16 kHz flat at 44.1 kHz. Larger rejects images better, and loses treble.
  constexpr double kBeta = 6.5;
  PhaseFilters filters;
  const int taps = filters[0].size();
  for (int phase = 0; phase < 2; ++phase) {
    for (int tap = 0; tap < taps; ++tap) {
      const double time = 2 * tap + phase - (taps - 0.5);
      filters[phase][tap] = idealResponse(time) * kaiserWindow(kBeta, time / taps);
    }
    // The read kernel leaves out the spline's factor of a half.
    const double scale = 0.5 / std::accumulate(filters[phase].begin(), filters[phase].end(), 0.0);
    for (float& tap : filters[phase]) tap *= scale;
  }
  return filters;
}

DelayLine::DelayLine(int maxDelayFrames, int sampleRate)
    : maxDelayFrames_(maxDelayFrames),
      phases_{RingBuffer(maxDelayFrames + kTailFrames), RingBuffer(maxDelayFrames + kTailFrames)},
      lowBand_(maxDelayFrames, kLatencyFrames + BandFilter::latencyFramesAt(sampleRate), sampleRate) {
  static const PhaseFilters designed = designFilters();
  filters_ = &designed;
}

void DelayLine::continueFrom(const DelayLine& shorter) {
  shorter_ = &shorter;
  past_ = shorter.past_;
  for (int phase = 0; phase < 2; ++phase) phases_[phase].copyNewest(shorter.phases_[phase], kSharedFrames);
  lowBand_.continueFrom(shorter.lowBand_, kSharedFrames);
}

void DelayLine::prefetch(int delayFrames) const {
  lowBand_.prefetchNext();
  for (const RingBuffer& phase : phases_) {
    phase.prefetchNext();
    dsp::prefetch(phase.delayed(std::clamp(delayFrames - kBlockFrames, 0, maxDelayFrames_)), kBlockFrames);
  }
}

void DelayLine::write(const float* samples) {
  if (shorter_) writtenFrames_ += kBlockFrames;
  if (writtenFrames_ > maxDelayFrames_) shorter_ = nullptr;
  float scratch[kFilterStep + kBlockFrames];
  const float* input = continuePast(past_, {samples, kBlockFrames}, scratch);
  for (int phase = 0; phase < 2; ++phase) {
    signalKernels().filter(input, (*filters_)[phase].data(), kFilterStep, phases_[phase].advance());
    phases_[phase].commit();
  }
  lowBand_.write(input);
}

bool DelayLine::isInShorter(const DelayCurve& delay) const {
  // As far as either band's spline reaches.
  const int reachFrames = std::max(kTailFrames, 2 * lowBand_.rate().factor());
  return shorter_ && delay.frames + reachFrames > kSharedFrames + writtenFrames_ - kBlockFrames;
}

void DelayLine::readLowBandAt(const DelayCurve& age, float* out) const {
  if (isInShorter(age)) return shorter_->readLowBandAt({age.frames - writtenFrames_, age.rate, age.curvature}, out);
  if (age.frames > lowBand_.ageOf({static_cast<double>(maxDelayFrames_)}).frames)
    return static_cast<void>(std::fill_n(out, lowBand_.rate().blockFrames(), 0.0f));
  lowBand_.read(age, out);
}

void DelayLine::read(const DelayCurve& delay, int upcomingFrames, float* out) const {
  if (isInShorter(delay)) return shorter_->read({delay.frames - writtenFrames_, delay.rate, delay.curvature}, 0, out);
  // A longer line has asked for a time that this one has not kept.
  if (delay.frames > maxDelayFrames_) return static_cast<void>(std::fill_n(out, kBlockFrames, 0.0f));
  tapKernels().read({.phases = {phases_[0].data(), phases_[1].data()},
                     .ringFrames = phases_[0].frames(),
                     .start = 2 * (phases_[0].head() - kMarginFrames - delay.frames),
                     .drift = -2 * delay.rate,
                     .curvature = -2 * delay.curvature,
                     .upcomingFrame = static_cast<int>(phases_[0].delayed(upcomingFrames) - phases_[0].data())},
                    out);
}

}  // namespace earshot::dsp
