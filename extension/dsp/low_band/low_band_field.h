// A bus's ambisonic field of low bands, at the reduced rate. It joins the rest of the field before that is decoded.
#pragma once

#include "dsp/low_band/low_band_kernels.h"
#include "dsp/low_band/low_rate.h"

namespace earshot::dsp {

class LowBandField {
 public:
  explicit LowBandField(int sampleRate) : rate_(sampleRate) {}

  void add(const float* signal, const std::array<Curve, kHarmonics>& gains);
  void add(const LowBandField& other, const Curve& share);
  void clear();
  // Adds it to the full band of `field`, and clears it.
  void moveInto(Field& field);

 private:
  LowRate rate_;
  std::array<Block, kHarmonics> channels_;
  std::array<std::array<std::array<float, kBinomialPastFrames>, LowRate::kMaxHalvings>, kHarmonics> pasts_{};
};

}  // namespace earshot::dsp
