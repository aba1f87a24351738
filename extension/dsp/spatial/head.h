// The listener as the audio thread follows it: which way the head faces, and how the output is decoded.
#pragma once

#include "dsp/primitives/smoothing.h"
#include "dsp/spatial/spherical_harmonics.h"

namespace earshot::dsp {

inline constexpr int kOutputModes = layout::OutputMode::count;

class Head {
 public:
  explicit Head(int sampleRate);

  // Axes that are not finite, or span no plane, leave the head as it was.
  void aim(const ListenerSettings& listener);
  // Goes to what it aims at with no transition, for when nothing sounds.
  void reset();
  // Once a block.
  void step();

  Vector toHead(const Vector& world) const {
    return {dot(axes_[0], world), dot(axes_[1], world), dot(axes_[2], world)};
  }
  // The gain from a harmonic of the world to one of the head.
  Curve rotation(int to, int from) const { return rotation_.curve(to * kHarmonics + from); }
  Curve modeShare(int outputMode) const { return modeShares_.curve(outputMode); }
  bool isSurrounded() const;
  bool wearsHeadphones() const { return outputMode_ == layout::OutputMode::headphones; }

 private:
  using Quaternion = std::array<double, 4>;

  void face(const Quaternion& orientation);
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
