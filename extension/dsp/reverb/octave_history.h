// What a voice has sent to the late reverb, kept for each octave at that octave's rate.
//
// The octaves are not split here, only low-passed and decimated. The bus splits them once for all voices.
#pragma once

#include <bit>
#include <memory>

#include "dsp/reverb/octave_bands.h"

namespace earshot::dsp {

// The memory of a history, which the audio thread cannot allocate. It is not cleared, so a short sound touches only a
// few of its pages.
struct OctaveRings {
  OctaveRings(const OctaveBands& bands, const std::array<int, kOctaveCount>& blockCounts);

  std::array<int, kOctaveCount> blocks;
  // Each has its first block repeated after its last.
  std::array<std::unique_ptr<float[]>, kOctaveCount> samples;
  // For each block, the sum of the powers of all blocks up to it.
  std::array<std::unique_ptr<double[]>, kOctaveCount> powerSums;
};

class OctaveHistory {
 public:
  explicit OctaveHistory(const OctaveBands& bands);

  // Copies what it holds into longer rings, and is then done with the old ones.
  void moveTo(OctaveRings& longer);
  const OctaveRings* rings() const { return rings_; }
  int heldSamples() const;
  // Adds a block, with a gain for each of low, mid and high. Null stands for silence, which costs nothing.
  void write(const float* samples, const Spline<kBands>& gains);
  void clear();

  // The block that ends so long before the end of the newest. Null where that is silent.
  const float* read(int octave, int delayFrames) const {
    const Track& track = tracks_[octave];
    const int back = delayFrames - unwrittenBlocks_ * track.blockFrames;
    if (back < 0 || back > track.heldFrames - track.blockFrames) return nullptr;
    return track.samples + track.head - back + (back > track.head ? track.ringFrames : 0);
  }
  // The octave's mean power from so many blocks ago to so many. Blocks that are yet to come count as silent.
  float powerBetween(int octave, int olderBlocks, int newerBlocks) const;
  // Whether there is sound within so many blocks of the newest.
  bool hasSoundWithin(int blocks) const { return unwrittenBlocks_ < std::min(blocks, kNever); }

 private:
  // More blocks than any feed reaches back.
  static constexpr int kNever = 1 << 16;
  static constexpr int kBlockBits = std::countr_zero(unsigned{kBlockFrames});
  static constexpr int kPastFrames = 2 * kHalfBandLatencyFrames;

  struct Track {
    // Returns the next block, filled with zeros. `commit` follows any change to it.
    float* advance();
    void commit();
    double& powerSumAt(int backBlocks) const {
      const int back = backBlocks * blockFrames;
      return powerSums[(head - back + (back > head ? ringFrames : 0)) >> (kBlockBits - halvings)];
    }

    int halvings = 0, blockFrames = 0;
    float* samples = nullptr;
    double* powerSums = nullptr;
    double powerSum = 0;
    int ringFrames = 0, head = 0, heldFrames = 0;
  };

  void fillGap();

  std::array<Track, kOctaveCount> tracks_;
  OctaveRings* rings_ = nullptr;
  // The input of each half-band filter, from the block before.
  std::array<std::array<float, kPastFrames>, kMaxHalvings> pasts_{};
  int silentBlocks_ = kNever;
  // Silence is only counted, until sound follows it.
  int unwrittenBlocks_ = kNever;
};

}  // namespace earshot::dsp
