// Decodes ambisonics for each output mode: headphones, stereo speakers, omni and surround.
#include "dsp/spatial/ambisonic_decoder.h"

#include <numbers>

#include "dsp/primitives/signal_kernels.h"
#include "surround_gains.h"

namespace earshot::dsp {
namespace {

// What each of two channels gets of a sound from straight ahead: a power of 1 in all.
constexpr float kCentreGain = std::numbers::sqrt2_v<float> / 2;

// A speaker gets kCentreGain ± x/2 + kPanCurvature·x² of a sound whose direction has the rightward part x. A sound at
// the side is then on one speaker alone, and between the sides the power is constant within 0.1 dB.
constexpr float kPanCurvature = 0.5f - kCentreGain;

}  // namespace

AmbisonicDecoder::AmbisonicDecoder(const Hrtf& hrtf) : hrtf_(hrtf) {
  for (RotatedField& plane : rotated_) plane.fill(History(hrtf.tailFrames()));
}

void AmbisonicDecoder::decode(const RotatedField& rotated, int outputMode) {
  mid_ = side_ = {};
  const auto add = [&](int harmonic, float gain, Block& out) {
    signalKernels().addScaled(rotated[harmonic].block() - hrtf_.latencyFrames(), {gain}, out.samples);
  };
  if (outputMode == layout::OutputMode::omni) {
    add(kPressure, kCentreGain, mid_);
  } else if (outputMode == layout::OutputMode::speakers) {
    add(kPressure, kCentreGain + kPanCurvature / 3, mid_);
    add(kSideways, kPanCurvature * 2 / (3 * kSqrt5), mid_);
    add(kRightward, 0.5f / kSqrt3, side_);
  } else {
    for (int i = 0; i < kHarmonics; ++i) {
      hrtf_.decoder(i).addFiltered(rotated[i].block(), (kIsLateral[i] ? side_ : mid_).samples);
    }
  }
}

void AmbisonicDecoder::decodeSurround(int plane, int outputMode, const Curve& share, SpeakerPlanes& out) const {
  for (int channel = 0; channel < kEars * kSpeakerPairs; ++channel) {
    for (int harmonic = 0; harmonic < kHarmonics; ++harmonic) {
      const float gain = kSurroundGains[outputMode - layout::OutputMode::surround31][channel][harmonic];
      if (gain == 0) continue;
      signalKernels().addScaled(rotated_[plane][harmonic].block() - hrtf_.latencyFrames(),
                                {gain * share.start, gain * share.slope, gain * share.curvature},
                                out[channel / kEars][plane][channel % kEars].samples);
    }
  }
}

void AmbisonicDecoder::apply(const Field& field, const Head& head, SpeakerPlanes& out) {
  const SignalKernels& kernels = signalKernels();
  for (int plane = 0; plane < kPlanes; ++plane) {
    for (int to = 0; to < kHarmonics; ++to) {
      float* rotated = rotated_[plane][to].advance();
      std::fill_n(rotated, kBlockFrames, 0.0f);
      for (int from = 0; from < kHarmonics; ++from) {
        kernels.addScaled(field[plane * kHarmonics + from].samples, head.rotation(to, from), rotated);
      }
    }
    for (int mode = 0; mode < kOutputModes; ++mode) {
      const Curve share = head.modeShare(mode);
      if (share.isZero()) continue;
      if (mode >= layout::OutputMode::surround31) {
        decodeSurround(plane, mode, share, out);
        continue;
      }
      decode(rotated_[plane], mode);
      auto& [left, right] = out[0][plane];
      kernels.addScaled(mid_.samples, share, left.samples);
      kernels.addScaled(mid_.samples, share, right.samples);
      kernels.addScaled(side_.samples, {-share.start, -share.slope, -share.curvature}, left.samples);
      kernels.addScaled(side_.samples, share, right.samples);
    }
  }
}

}  // namespace earshot::dsp
