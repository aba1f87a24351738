// The block size, channel counts and sample buffers that every stage of the renderer shares.
#pragma once

#include <array>

#include "constants.h"
#include "dsp/mixer/renderer.h"
#include "layouts.h"

namespace earshot::dsp {

inline constexpr int kBands = layout::Bands::count;
inline constexpr int kEars = 2;
inline constexpr int kHarmonics = 9;

// At a low mix rate, a filter's frequency is held at this share of the rate. Chosen by hand: nearer to the Nyquist
// frequency (0.5) filters become unstable, and a lower value moves the band edges at more rates.
inline constexpr double kMaxCyclesPerFrame = 0.45;

inline double cyclesPerFrame(double hz, int sampleRate) { return std::min(hz / sampleRate, kMaxCyclesPerFrame); }

// Taps are mixed first and filtered afterwards, so the band filters run once a bus. For that each tap is mixed into
// three sets of channels, called planes. The first is not filtered and gets the mid gain. The other two get the low and
// the high gain minus the mid gain. A tap with three equal gains thus passes unfiltered.
enum Plane { kFullBand, kLowDifference, kHighDifference, kPlanes };
inline constexpr int kFieldChannels = kPlanes * kHarmonics;

// One channel of one block. The padding keeps neighbours out of each other's cache sets.
struct alignas(64) Block {
  float samples[kBlockFrames] = {};
  float padding[16] = {};
};

// A sound field in second-order ambisonics: all harmonics of one plane, then those of the next. It is aligned with the
// world's axes, so turning the head changes no tap.
using Field = std::array<Block, kFieldChannels>;
using Stereo = std::array<Block, kEars>;
using StereoPlanes = std::array<Stereo, kPlanes>;
using SpeakerPlanes = std::array<StereoPlanes, kSpeakerPairs>;

}  // namespace earshot::dsp
