// Filters a tap with the HRIRs of its last three directions, and blends them.
#include "dsp/spatial/tap_hrir.h"

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

void TapHrir::reset() {
  input_.reset();
  recent_.fill(-1);
}

void TapHrir::apply(const float* samples, const Vector& direction, const Spline<kPlanes>& gains, StereoPlanes& out) {
  const SignalKernels& kernels = signalKernels();
  std::copy_n(samples, kBlockFrames, input_.advance());
  const int nearest = hrtf_->nearest(direction);
  if (recent_[0] < 0) recent_.fill(nearest);
  recent_ = {recent_[1], recent_[2], nearest};
  const bool isSteady = recent_[0] == nearest && recent_[1] == nearest;

  for (int ear = 0; ear < kEars; ++ear) {
    Block filtered;
    if (isSteady) hrtf_->response(nearest, ear).addFiltered(input_.block(), filtered.samples);
    for (auto it = recent_.begin(); !isSteady && it != recent_.end(); ++it) {
      if (std::find(recent_.begin(), it, *it) != it) continue;
      Block part;
      hrtf_->response(*it, ear).addFiltered(input_.block(), part.samples);
      const Curve share = Curve::fromPoints(recent_[0] == *it, recent_[1] == *it, recent_[2] == *it);
      kernels.addScaled(part.samples, share, filtered.samples);
    }
    for (int plane = 0; plane < kPlanes; ++plane) {
      kernels.addScaled(filtered.samples, gains.curve(plane), out[plane][ear].samples);
    }
  }
}

}  // namespace earshot::dsp
