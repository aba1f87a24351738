// Converts between a very high device rate and the renderer's lower internal rate.
//
// The cost of the renderer's filters grows with the square of its rate, so above 96 kHz it runs at a fraction of the
// device's. Once they are made, these classes are used on the audio thread only.
#pragma once

#include <optional>

#include "dsp/primitives/history.h"

namespace earshot::dsp {

// The ratio of the two rates, and a polyphase low-pass at the lower rate's Nyquist frequency: `ratio` filters that each
// run at the lower rate.
class RateConversion {
 public:
  // In each phase. Chosen by hand: more taps make the low-pass steeper, and add latency and time.
  static constexpr int kTaps = 32;

  explicit RateConversion(int deviceRate);

  // Device blocks for each of the renderer's: a power of two. With 1 there is nothing to convert.
  int ratio() const { return static_cast<int>(phases_.size()); }
  // Of converting down and up again, in the device's frames.
  int latencyFrames() const;
  const float* phase(int index) const { return phases_[index].data(); }

 private:
  std::vector<std::array<float, kTaps>> phases_;
};

// A sound converted down to the internal rate. Its source is read once in each device block, since a stock player
// delivers it no faster.
class DecimatedSound final : public Sound {
 public:
  DecimatedSound(Sound& source, const RateConversion& conversion, int channels);

  // Reads one device block, unless a whole internal block is still unread. `step` counts the device blocks within the
  // internal one.
  void gather(int step, float pitch);
  int read(float* samples, int, float) override { return filter({&samples, 1}); }
  int readStereo(float* left, float* right, int, float) override { return filter(std::array{left, right}); }

 private:
  int filter(std::span<float* const> channels);

  Sound& source_;
  const RateConversion& conversion_;
  const int channels_;
  // For each channel and phase.
  std::vector<History> inputs_;
  std::vector<float*> gathering_;
  // In the device's blocks. Negative before the first.
  int gathered_ = -1;
  // Set once the source has ended: the frames until the filter is empty, counted from the start of the next block.
  std::optional<int> framesLeft_;
};

// Converts one speaker pair of one bus up to the device's rate.
class Interpolator {
 public:
  explicit Interpolator(const RateConversion& conversion);

  // One of the renderer's blocks of interleaved stereo.
  void take(const float* frames);
  const float* deviceBlock(int step) const { return &output_[step * kEars * kBlockFrames]; }

 private:
  const RateConversion& conversion_;
  std::array<History, kEars> inputs_;
  std::vector<float> output_;
};

}  // namespace earshot::dsp
