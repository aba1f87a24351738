// The renderer's filters cost the square of its rate, so under a very fast device it runs at a fraction of the
// device's. These carry sound down to that rate and back up. All on the audio thread, once they are made.
#pragma once

#include <optional>

#include "dsp/primitives/history.h"

namespace earshot::dsp {

// One low-pass at the slower rate's Nyquist frequency, dealt out to `ratio` filters that run at the slower rate.
class RateChange {
 public:
  static constexpr int kTaps = 32;

  explicit RateChange(int deviceRate);

  // Device blocks to one of the renderer's: a power of two. With 1 there is nothing to change.
  int ratio() const { return static_cast<int>(phases_.size()); }
  // Down and up again, in the device's frames.
  int latencyFrames() const;
  const float* phase(int index) const { return phases_[index].data(); }

 private:
  std::vector<std::array<float, kTaps>> phases_;
};

// A sound that is read with each of the device's blocks, since a stock player feeds it no faster.
class DecimatedSound final : public Sound {
 public:
  DecimatedSound(Sound& source, const RateChange& change, int channels);

  // Takes one of the device's blocks, unless a whole block of the renderer's is still unread.
  // `step` counts the device's blocks within the renderer's.
  void gather(int step, float pitch);
  int read(float* samples, int, float) override { return filter({&samples, 1}); }
  int readStereo(float* left, float* right, int, float) override { return filter(std::array{left, right}); }

 private:
  int filter(std::span<float* const> channels);

  Sound& source_;
  const RateChange& change_;
  const int channels_;
  // For each channel and phase.
  std::vector<History> inputs_;
  std::vector<float*> gathering_;
  // In the device's blocks. Negative before the first.
  int gathered_ = -1;
  // Once the source has ended: until the filter is empty, from the start of the next block.
  std::optional<int> framesLeft_;
};

// One speaker pair of one bus, on its way to the device.
class Interpolator {
 public:
  explicit Interpolator(const RateChange& change);

  // One of the renderer's blocks of interleaved stereo.
  void take(const float* frames);
  const float* deviceBlock(int step) const { return &output_[step * kEars * kBlockFrames]; }

 private:
  const RateChange& change_;
  std::array<History, kEars> inputs_;
  std::vector<float> output_;
};

}  // namespace earshot::dsp
