// Turns a bus's field with the head and decodes it to the output channels, plane by plane.
#pragma once

#include "dsp/primitives/history.h"
#include "dsp/spatial/head.h"
#include "dsp/spatial/hrtf.h"

namespace earshot::dsp {

class Decoder {
 public:
  explicit Decoder(const Hrtf& hrtf);

  // Adds to `out`.
  void apply(const Field& field, const Head& head, SpeakerPlanes& out);
  int tailFrames() const { return hrtf_.tailFrames(); }

 private:
  using Turned = std::array<History, kHarmonics>;

  // Fills `middle_`, and `side_`, which the right channel adds and the left subtracts.
  void decode(const Turned& turned, int outputMode);
  void decodeSurround(int plane, int outputMode, const Curve& share, SpeakerPlanes& out) const;

  const Hrtf& hrtf_;
  std::array<Turned, kPlanes> turned_;
  Block middle_;
  Block side_;
};

}  // namespace earshot::dsp
