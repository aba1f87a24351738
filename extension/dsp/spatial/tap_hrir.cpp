// Filters a tap with the HRIRs of its last three directions, and blends them.
#include "dsp/spatial/tap_hrir.h"

#include "dsp/primitives/prefetch.h"
#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

void TapHrir::reset() {
  std::ranges::fill(past_, 0.0f);
  recent_.fill(-1);
}

void TapHrir::prefetch() const {
  dsp::prefetch(past_.data(), past_.size());
  for (int ear = 0; ear < kEars && recent_[2] >= 0; ++ear) {
    const std::vector<float>& taps = hrtf_->response(recent_[2], ear).taps;
    dsp::prefetch(taps.data(), taps.size());
  }
}

void TapHrir::apply(const float* samples, const Vector& direction, const Spline<kPlanes>& gains, Scratch& scratch,
                    StereoPlanes& out) {
  const SignalKernels& kernels = signalKernels();
  const float* input = continuePast(past_, {samples, kBlockFrames}, scratch.input.data());
  const int nearest = hrtf_->nearest(direction);
  if (recent_[0] < 0) recent_.fill(nearest);
  recent_ = {recent_[1], recent_[2], nearest};
  const bool isSteady = recent_[0] == nearest && recent_[1] == nearest;

  for (int ear = 0; ear < kEars; ++ear) {
    Block& filtered = scratch.filtered;
    if (isSteady)
      hrtf_->response(nearest, ear).filter(input, filtered.samples);
    else
      filtered = {};
    for (auto it = recent_.begin(); !isSteady && it != recent_.end(); ++it) {
      if (std::find(recent_.begin(), it, *it) != it) continue;
      hrtf_->response(*it, ear).filter(input, scratch.other.samples);
      const Curve share = Curve::fromPoints(recent_[0] == *it, recent_[1] == *it, recent_[2] == *it);
      kernels.addScaled(scratch.other.samples, share, filtered.samples);
    }
    for (int plane = 0; plane < kPlanes; ++plane) {
      kernels.addScaled(filtered.samples, gains.curve(plane), out[plane][ear].samples);
    }
  }
}

}  // namespace earshot::dsp
