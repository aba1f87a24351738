// Rotates a bus's ambisonic field into the head's frame and decodes it to the output channels, plane by plane.
//
// The binaural decoder is one filter for each harmonic, which is what any array of virtual speakers reduces to.
#pragma once

#include "dsp/primitives/history.h"
#include "dsp/spatial/head.h"
#include "dsp/spatial/hrtf.h"

namespace earshot::dsp {

class AmbisonicDecoder {
 public:
  explicit AmbisonicDecoder(const Hrtf& hrtf);

  // Adds to `out`.
  void apply(const Field& field, const Head& head, SpeakerPlanes& out);
  int tailFrames() const { return hrtf_.tailFrames(); }

 private:
  using RotatedField = std::array<History, kHarmonics>;

  // Fills `mid_`, and `side_`, which the right channel adds and the left subtracts.
  void decode(const RotatedField& rotated, int outputMode);
  void decodeSurround(int plane, int outputMode, const Curve& share, SpeakerPlanes& out) const;

  const Hrtf& hrtf_;
  std::array<RotatedField, kPlanes> rotated_;
  Block mid_;
  Block side_;
};

}  // namespace earshot::dsp
