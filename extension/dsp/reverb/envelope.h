// A voice's late reverb as the audio thread reads it: feeds, each one delay of one octave into one diffuser.
#pragma once

#include <span>
#include <vector>

#include "dsp/reverb/octave_bands.h"
#include "dsp/spatial/spherical_harmonics.h"

namespace earshot::dsp {

using BandEnergies = std::array<float, kBands>;

// The faintest beyond these are left out. Only a tail of many seconds from one side has so many.
inline constexpr size_t kMaxFeeds = 1024;

struct Feed {
  // Feeds with the same id differ only in gain. Ids rise along an envelope.
  uint64_t id = 0;
  float gain = 0;
  // In the octave's own frames.
  int delayFrames : 22 = 0;
  unsigned octave : 3 = 0;
  unsigned scale : 3 = 0;
  unsigned input : 4 = 0;
};

// What a tap table says of all its nodes.
struct EnvelopeFrame {
  bool operator==(const EnvelopeFrame&) const = default;

  std::array<Vector, 3> axes{};
  uint32_t seed = 0;
};

struct Envelope {
  // `nodes` are rows of layout::EnvelopeNode. One that is out of range is left out.
  Envelope(std::span<const double> nodes, const EnvelopeFrame& frame, const OctaveBands& bands);

  std::vector<Feed> feeds;
  BandEnergies energy{};
  // For each octave, how many blocks of the past its feeds read.
  std::array<int, kOctaveCount> blocks{};
  // Tells a voice's envelopes apart.
  int serial = 0;
};

}  // namespace earshot::dsp
