#include "dsp/spatial/ambisonic_decoder.h"

#include <numbers>

#include "dsp/primitives/kernels.h"
#include "surround_gains.h"

namespace earshot::dsp {
namespace {

constexpr float kCentreGain = std::numbers::sqrt2_v<float> / 2;

// A speaker gets kCentreGain ± x/2 + kPanBend·x² of a sound whose direction has the rightward part x. That is all
// or nothing at the sides, and within 0.1 dB of constant power between.
constexpr float kPanBend = 0.5f - kCentreGain;

}  // namespace

Decoder::Decoder(const Hrtf& hrtf) : hrtf_(hrtf) {
  for (Turned& plane : turned_) plane.fill(History(hrtf.tailFrames()));
}

void Decoder::decode(const Turned& turned, int outputMode) {
  middle_ = side_ = {};
  const auto add = [&](int harmonic, float gain, Block& out) {
    signalKernels().addScaled(turned[harmonic].block() - hrtf_.latencyFrames(), {gain}, out.samples);
  };
  if (outputMode == layout::OutputMode::omni) {
    add(kPressure, kCentreGain, middle_);
  } else if (outputMode == layout::OutputMode::speakers) {
    add(kPressure, kCentreGain + kPanBend / 3, middle_);
    add(kSideways, kPanBend * 2 / (3 * kRoot5), middle_);
    add(kRightward, 0.5f / kRoot3, side_);
  } else {
    for (int i = 0; i < kHarmonics; ++i) {
      hrtf_.decoder(i).addApplied(turned[i].block(), (kIsLateral[i] ? side_ : middle_).samples);
    }
  }
}

void Decoder::decodeSurround(int plane, int outputMode, const Curve& share, SpeakerPlanes& out) const {
  for (int channel = 0; channel < kEars * kSpeakerPairs; ++channel) {
    for (int harmonic = 0; harmonic < kHarmonics; ++harmonic) {
      const float gain = kSurroundGains[outputMode - layout::OutputMode::surround31][channel][harmonic];
      if (gain == 0) continue;
      signalKernels().addScaled(turned_[plane][harmonic].block() - hrtf_.latencyFrames(),
                                {gain * share.start, gain * share.slope, gain * share.bend},
                                out[channel / kEars][plane][channel % kEars].samples);
    }
  }
}

void Decoder::apply(const Field& field, const Head& head, SpeakerPlanes& out) {
  const SignalKernels& kernels = signalKernels();
  for (int plane = 0; plane < kPlanes; ++plane) {
    for (int to = 0; to < kHarmonics; ++to) {
      float* turned = turned_[plane][to].advance();
      std::fill_n(turned, kBlockFrames, 0.0f);
      for (int from = 0; from < kHarmonics; ++from) {
        kernels.addScaled(field[plane * kHarmonics + from].samples, head.rotation(to, from), turned);
      }
    }
    for (int mode = 0; mode < kOutputModes; ++mode) {
      const Curve share = head.modeShare(mode);
      if (share.isZero()) continue;
      if (mode >= layout::OutputMode::surround31) {
        decodeSurround(plane, mode, share, out);
        continue;
      }
      decode(turned_[plane], mode);
      auto& [left, right] = out[0][plane];
      kernels.addScaled(middle_.samples, share, left.samples);
      kernels.addScaled(middle_.samples, share, right.samples);
      kernels.addScaled(side_.samples, {-share.start, -share.slope, -share.bend}, left.samples);
      kernels.addScaled(side_.samples, share, right.samples);
    }
  }
}

}  // namespace earshot::dsp
