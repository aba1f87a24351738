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

// A tap is mixed into three sets of channels, called planes, so that it needs no filter of its own. The first gets the
// mid gain and the whole sound. The others get the high and the low gain minus the mid gain, and only that band. A tap
// with three equal gains thus passes unfiltered. The high plane is filtered once a bus, and the low one is in
// low_band/.
enum Plane { kFullBand, kHighDifference, kLowDifference, kTapPlanes };
// Those at the full rate.
inline constexpr int kPlanes = 2;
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
