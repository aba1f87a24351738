#include "dsp/spatial/ambisonic_encoder.h"

namespace earshot::dsp {
namespace {

// Steps of this share of a tap's gain, once a segment, leave a buzz 70 dB below it.
constexpr float kInaudibleStep = 0.001f;

}  // namespace

void FieldMixer::add(const Spline<kRowGains>& gains, Field& field) {
  MixRow& row = rows_[rowCount_];
  const auto [size, change] = tapKernels().setGains(gains, row);
  if (size == 0 && change == 0) return;
  ++rowCount_;

  // A gain that moves faster gets a second row, which adds its slope within each segment.
  constexpr float kInaudibleChange = kInaudibleStep * kSegments;
  if (change > kInaudibleChange * kInaudibleChange * size) {
    MixRow& tilted = rows_[rowCount_++];
    tapKernels().tilt(row.signal.samples, tilted.signal.samples);
    for (int i = 0; i < kRowGains; ++i) {
      tilted.start[i] = row.slope[i];
      tilted.slope[i] = 2 * row.bend[i];
      tilted.bend[i] = 0;
    }
  }
  if (rowCount_ + 2 > kMaxRows) flush(field);
}

void FieldMixer::flush(Field& field) {
  tapKernels().mix(rows_.data(), rowCount_, field);
  rowCount_ = 0;
}

}  // namespace earshot::dsp
