// The listener's head on the audio thread: its smoothed orientation, and the crossfade between output modes.
#pragma once

#include "dsp/primitives/smoothing.h"
#include "dsp/spatial/spherical_harmonics.h"

namespace earshot::dsp {

inline constexpr int kOutputModes = layout::OutputMode::count;

class Head {
 public:
  explicit Head(int sampleRate);

  // Axes that are not finite, or span no plane, leave the head as it was.
  void setTarget(const ListenerSettings& listener);
  // Jumps to its target with no transition. For when nothing sounds.
  void reset();
  // Once a block.
  void step();

  Vector toHead(const Vector& world) const {
    return {dot(axes_[0], world), dot(axes_[1], world), dot(axes_[2], world)};
  }
  // The gain from a harmonic in the world's frame to one in the head's.
  Curve rotation(int to, int from) const { return rotation_.curve(to * kHarmonics + from); }
  Curve modeShare(int outputMode) const { return modeShares_.curve(outputMode); }
  bool isSurround() const;
  bool isBinaural() const { return outputMode_ == layout::OutputMode::headphones; }

 private:
  using Quaternion = std::array<double, 4>;

  void setOrientation(const Quaternion& orientation);
  Ramp<kOutputModes>::Point wantedShares() const;

  int rampBlocks_;
  double maxRadiansPerBlock_;
  int outputMode_ = layout::OutputMode::headphones;
  Quaternion wanted_{0, 0, 0, 1};
  Quaternion orientation_{};
  std::array<Vector, 3> axes_{};
  Spline<kHarmonics * kHarmonics>::Point matrix_{};
  Spline<kHarmonics * kHarmonics> rotation_;
  Ramp<kOutputModes> modeRamp_;
  Spline<kOutputModes> modeShares_;
};

}  // namespace earshot::dsp
