// The sizes and buffers that every stage shares.
#pragma once

#include <array>

#include "dsp/mixer/renderer.h"
#include "layouts.h"

namespace earshot::dsp {

inline constexpr int kBands = layout::Bands::count;
inline constexpr int kEars = 2;
inline constexpr int kHarmonics = 9;

// A frequency in cycles a frame. At a low rate it is held below the Nyquist frequency, where filters are stable.
inline double cyclesPerFrame(double hz, int sampleRate) { return std::min(hz / sampleRate, 0.45); }

// Taps are mixed before they are filtered, into three planes. The first is heard whole and carries the mid gain;
// the others carry what the low and the high gain differ from it. Equal gains thus give an untouched pulse.
enum Plane { kWhole, kLowExtra, kHighExtra, kPlanes };
inline constexpr int kFieldChannels = kPlanes * kHarmonics;

// One channel of one block. The padding keeps neighbours out of each other's cache sets.
struct alignas(64) Block {
  float samples[kBlockFrames] = {};
  float padding[16] = {};
};

// Second-order ambisonics along the world's axes, plane after plane.
using Field = std::array<Block, kFieldChannels>;
using Stereo = std::array<Block, kEars>;
using StereoPlanes = std::array<Stereo, kPlanes>;
using SpeakerPlanes = std::array<StereoPlanes, kSpeakerPairs>;

}  // namespace earshot::dsp
