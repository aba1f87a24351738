// An HRTF set, resampled to the mix rate: an HRIR for each direction and ear, and the binaural decoder's filters.
//
// analysis/hrtf/pack.ts describes the packed format.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dsp/spatial/spherical_harmonics.h"

namespace earshot::dsp {

class Hrtf {
 public:
  struct Filter {
    int delayFrames = 0;
    std::vector<float> taps;

    void filter(const float* in, float* out) const;
    void addFiltered(const float* in, float* out) const;
  };

  // Throws when the set is malformed.
  Hrtf(std::span<const uint8_t> packed, int sampleRate);

  // The measured direction nearest to one in the head's frame, which need not be a unit vector.
  int nearest(const Vector& direction) const;
  const Filter& response(int direction, int ear) const { return responses_[direction * kEars + ear]; }
  // From a harmonic to the right ear. The left ear's is the same, negated for a lateral harmonic.
  const Filter& decoder(int harmonic) const { return decoder_[harmonic]; }

  // When a sound passes the middle of the head.
  int latencyFrames() const { return latencyFrames_; }
  // No filter reaches further back.
  int tailFrames() const { return tailFrames_; }

 private:
  void mapDirections(const std::vector<Vector>& directions);

  int latencyFrames_ = 0;
  int tailFrames_ = 0;
  std::vector<Filter> responses_;
  std::vector<Filter> decoder_;
  // A cube map of `nearest`.
  std::vector<int> nearestInCell_;
};

}  // namespace earshot::dsp
