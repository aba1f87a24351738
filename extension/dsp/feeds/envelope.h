// A voice's late reverb as the audio thread reads it: feeds, each one delay of one octave into one diffuser.
#pragma once

#include <span>
#include <vector>

#include "dsp/feeds/octave_history.h"
#include "dsp/feeds/outline.h"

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

// A feed before chance has given it a sign, a delay and, if it is diffuse, a pattern.
struct FeedPlan {
  Feed drawn(uint32_t seed) const;
  // Rises along an envelope.
  uint32_t key() const { return (layout::EnvelopeNode::scaleCount - scale) << 24 | step << 8 | octave << 4 | input; }

  float amplitude = 0;
  // The range of its delay.
  float earliestFrames = 0, rangeFrames = 0;
  unsigned step : 16 = 0;
  unsigned octave : 3 = 0;
  unsigned scale : 3 = 0;
  // A wave, or kWaves for diffuse sound.
  unsigned input : 4 = 0;
  unsigned window : 3 = 0;
};

// The reverb's filters delay it by 3 to 15 ms, so it would come late where it follows the direct sound closely. Where
// the straight path is long enough, the send is therefore read early, by up to two steps of this time. Chosen by hand:
// finer steps change more often as a source moves, and each change is a crossfade.
inline constexpr double kLeadStepSeconds = 0.008;
inline constexpr int kMaxLeadSteps = 2;

// What a tap table says of all its nodes.
struct EnvelopeFrame {
  bool operator==(const EnvelopeFrame&) const = default;

  std::array<Vector, 3> axes{};
  uint32_t seed = 0;
  int leadSteps = 0;
};

struct Envelope {
  Envelope() = default;
  // `nodes` are rows of layout::EnvelopeNode. One that is out of range is left out.
  Envelope(std::span<const double> nodes, const EnvelopeFrame& frame, const OctaveBands& bands);

  std::vector<FeedPlan> feeds;
  uint32_t seed = 0;
  BandEnergies energy{};
  Outline outline;
  // How far into the past its feeds read.
  TrackBlocks blocks{};
  // Tells a voice's envelopes apart.
  int serial = 0;
};

}  // namespace earshot::dsp
