// What has been sent to the late reverb, kept at the rate of each octave. A track holds one rate.
//
// The octaves are not split here, only low-passed and decimated. The bus splits them once for all voices.
#pragma once

#include <memory>

#include "dsp/reverb/octave_bands.h"

namespace earshot::dsp {

// A track's index is how often its rate has been halved.
inline constexpr int kTracks = kMaxHalvings + 1;
using TrackBlocks = std::array<int, kTracks>;

// The memory of a history, which the audio thread cannot allocate. It is not cleared, so a history that is never
// written touches none of its pages.
struct OctaveRings {
  explicit OctaveRings(const TrackBlocks& blockCounts);

  TrackBlocks blocks;
  // Each has its first block repeated after its last.
  std::array<std::unique_ptr<float[]>, kTracks> samples;
};

class OctaveHistory {
 public:
  OctaveHistory();

  // Copies what it holds into longer rings, and is then done with the old ones.
  void moveTo(OctaveRings& longer);
  const OctaveRings* rings() const { return rings_; }
  int heldSamples() const;
  // Adds a block. Null stands for silence, which costs nothing.
  void write(const float* samples);
  void clear();

  // The block that ends so long before the end of the newest. Null where that is silent.
  const float* read(int halvings, int delayFrames) const {
    const Track& track = tracks_[halvings];
    const int back = delayFrames - unwrittenBlocks_ * track.blockFrames;
    if (back < 0 || back > track.heldFrames - track.blockFrames) return nullptr;
    return track.samples + track.head - back + (back > track.head ? track.ringFrames : 0);
  }
  // Whether there is sound within so many blocks of the newest.
  bool hasSoundWithin(int blocks) const { return unwrittenBlocks_ < std::min(blocks, kNever); }

  // Since the newest that holds sound.
  int silentBlocks() const { return unwrittenBlocks_; }

  // Written after a sound: one block empties the filters, and one more lets a read end in zeros.
  static constexpr int kTrailingBlocks = 2;

 private:
  // More blocks than any feed reaches back.
  static constexpr int kNever = 1 << 16;
  static constexpr int kPastFrames = 2 * kHalfBandLatencyFrames;

  struct Track {
    // Null stands for silence.
    void append(const float* block);

    int blockFrames = 0;
    float* samples = nullptr;
    int ringFrames = 0, head = 0, heldFrames = 0;
  };

  void fillGap();

  std::array<Track, kTracks> tracks_;
  OctaveRings* rings_ = nullptr;
  // The input of each half-band filter, from the block before.
  std::array<std::array<float, kPastFrames>, kMaxHalvings> pasts_{};
  int silentBlocks_ = kNever;
  // Silence is only counted, until sound follows it.
  int unwrittenBlocks_ = kNever;
};

}  // namespace earshot::dsp
