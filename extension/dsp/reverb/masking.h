// Tells which feeds a crowd of sounds on one bus would drown, so that they need not be read.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "constants.h"

namespace earshot::dsp {

using OctavePowers = std::array<float, kOctaveCount>;

class Masking {
 public:
  // Once a block for each voice that rings: what it feeds to each octave.
  void add(const OctavePowers& powers) {
    for (int octave = 0; octave < kOctaveCount; ++octave) next_.powers[octave] += powers[octave];
    ++next_.voices;
  }
  // After each block.
  void step() { last_ = std::exchange(next_, {}); }

  bool isCrowded() const { return last_.voices > kFewVoices; }
  // A feed with no more power than this is not heard.
  float threshold(int octave) const {
    return last_.powers[octave] * std::min(kMaxShare, kSharePerVoice / last_.voices);
  }

 private:
  // So few are played whole. Chosen by hand: more cost time, and fewer leave less to mask what is dropped.
  static constexpr int kFewVoices = 16;
  // A dropped feed is 25 dB under its octave's reverb, and 10 dB under an average voice's. Chosen by hand: lower shares
  // keep more feeds.
  static constexpr float kMaxShare = 3e-3f, kSharePerVoice = 0.1f;

  struct Sum {
    OctavePowers powers{};
    int voices = 0;
  };
  Sum last_, next_;
};

}  // namespace earshot::dsp
