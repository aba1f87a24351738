// Collects taps as rows of gains, and mixes them into the field when the batch is full.
#include "dsp/spatial/ambisonic_encoder.h"

namespace earshot::dsp {
namespace {

// Steps of this share of a tap's gain, once a sub-block, leave a buzz 70 dB below the tap. A smaller value gives more
// taps a second row, which doubles their cost in the mix.
constexpr float kInaudibleStep = 0.001f;

}  // namespace

void AmbisonicEncoder::add(const Spline<kRowGains>& gains, Field& field) {
  MixRow& row = rows_[rowCount_];
  const auto [squaredGain, squaredChange] = tapKernels().setGains(gains, row);
  if (squaredGain == 0 && squaredChange == 0) return;
  ++rowCount_;

  // A gain that moves faster than that gets a second row, which adds its slope within each sub-block.
  constexpr float kInaudibleChange = kInaudibleStep * kSubBlocks;
  if (squaredChange > kInaudibleChange * kInaudibleChange * squaredGain) {
    MixRow& tilted = rows_[rowCount_++];
    tapKernels().tilt(row.signal.samples, tilted.signal.samples);
    for (int i = 0; i < kRowGains; ++i) {
      tilted.start[i] = row.slope[i];
      tilted.slope[i] = 2 * row.curvature[i];
      tilted.curvature[i] = 0;
    }
  }
  if (rowCount_ + 2 > kMaxRows) flush(field);
}

void AmbisonicEncoder::flush(Field& field) {
  tapKernels().mix(rows_.data(), rowCount_, field);
  rowCount_ = 0;
}

}  // namespace earshot::dsp
