// Halves a voice's rate again and again, and keeps each octave's past in a ring.
#include "dsp/reverb/octave_history.h"

#include <functional>
#include <numeric>

#include "dsp/primitives/kaiser.h"

namespace earshot::dsp {
namespace {

// Written after a sound: one block empties the filters, and one more lets a read end in zeros.
constexpr int kTrailingBlocks = 2;

const HalfBandTaps& halfBandTaps() {
  static const HalfBandTaps designed = [] {
    // Of the Kaiser window: as large as the transition up to kAliasFreeCycles (octave_bands.cpp) allows.
    constexpr double kBeta = 6.3;
    HalfBandTaps taps;
    const KaiserSinc sinc(kBeta, taps.size());
    for (size_t i = 0; i < taps.size(); ++i) taps[i] = sinc(i + 0.5);
    const float sum = std::accumulate(taps.begin(), taps.end(), 0.0f);
    for (float& tap : taps) tap *= 0.25f / sum;
    return taps;
  }();
  return designed;
}

}  // namespace

OctaveRings::OctaveRings(const OctaveBands& bands, const std::array<int, kOctaveCount>& blockCounts)
    : blocks(blockCounts) {
  for (int octave = 0; octave < kOctaveCount; ++octave) {
    samples[octave].reset(new float[(blocks[octave] + 1) * bands[octave].blockFrames()]);
    powerSums[octave].reset(new double[blocks[octave]]);
  }
}

float* OctaveHistory::Track::advance() {
  head = heldFrames == 0 || head + blockFrames == ringFrames ? 0 : head + blockFrames;
  heldFrames = std::min(heldFrames + blockFrames, ringFrames);
  std::fill_n(samples + head, blockFrames, 0.0f);
  commit();
  powerSumAt(0) = powerSum;
  return samples + head;
}

void OctaveHistory::Track::commit() {
  if (head == 0 && heldFrames == ringFrames) std::copy_n(samples, blockFrames, samples + ringFrames);
}

OctaveHistory::OctaveHistory(const OctaveBands& bands) {
  for (int octave = 0; octave < kOctaveCount; ++octave)
    tracks_[octave] = {.halvings = bands[octave].halvings, .blockFrames = bands[octave].blockFrames()};
  // Designed here, and not on the audio thread.
  halfBandTaps();
}

void OctaveHistory::moveTo(OctaveRings& longer) {
  rings_ = &longer;
  for (int octave = 0; octave < kOctaveCount; ++octave) {
    Track& track = tracks_[octave];
    const Track old = track;
    const int frames = track.blockFrames;
    track.samples = longer.samples[octave].get();
    track.powerSums = longer.powerSums[octave].get();
    track.ringFrames = longer.blocks[octave] * frames;
    track.heldFrames = 0;
    for (int back = old.heldFrames - frames; back >= 0; back -= frames) {
      std::copy_n(old.samples + old.head - back + (back > old.head ? old.ringFrames : 0), frames, track.advance());
      track.powerSumAt(0) = old.powerSumAt(back / frames);
    }
    // A full ring begins in the middle of a sound, which a longer feed would meet with a click.
    if (old.heldFrames == 0 || old.heldFrames < old.ringFrames) continue;
    for (int i = 0; i < 3 * frames; ++i) track.samples[i] *= smoothstep(std::max(i - frames, 0) / (2.0f * frames));
  }
}

float OctaveHistory::powerBetween(int octave, int olderBlocks, int newerBlocks) const {
  const Track& track = tracks_[octave];
  const int oldest = (track.heldFrames >> (kBlockBits - track.halvings)) - 1;
  const int from = std::min(olderBlocks + 1 - unwrittenBlocks_, oldest),
            to = std::max(newerBlocks - unwrittenBlocks_, 0);
  return from > to ? static_cast<float>(track.powerSumAt(to) - track.powerSumAt(from)) / (olderBlocks + 1 - newerBlocks)
                   : 0;
}

int OctaveHistory::heldSamples() const {
  return std::transform_reduce(tracks_.begin(), tracks_.end(), 0, std::plus(), std::mem_fn(&Track::heldFrames));
}

void OctaveHistory::clear() {
  pasts_ = {};
  silentBlocks_ = unwrittenBlocks_ = kNever;
}

void OctaveHistory::fillGap() {
  for (Track& track : tracks_) {
    const bool isAllGone = unwrittenBlocks_ * track.blockFrames >= track.ringFrames;
    if (isAllGone) track.heldFrames = 0;
    for (int block = isAllGone ? 1 : unwrittenBlocks_; block > 0; --block) track.advance();
  }
  unwrittenBlocks_ = 0;
}

void OctaveHistory::write(const float* samples, const Spline<kBands>& gains) {
  silentBlocks_ = samples && rings_ ? 0 : std::min(silentBlocks_ + 1, kNever);
  if (silentBlocks_ > kTrailingBlocks) {
    unwrittenBlocks_ = std::min(unwrittenBlocks_ + 1, kNever);
    return;
  }
  if (unwrittenBlocks_ > 0) fillGap();

  const ReverbKernels& kernels = reverbKernels();
  float buffers[2][kPastFrames + kBlockFrames];
  float *signal = buffers[0] + kPastFrames, *halved = buffers[1] + kPastFrames;
  if (samples)
    std::copy_n(samples, kBlockFrames, signal);
  else
    std::fill_n(signal, kBlockFrames, 0.0f);
  for (int octave = kOctaveCount - 1, halvings = 0; octave >= 0; --octave) {
    Track& track = tracks_[octave];
    if (halvings < track.halvings) {
      const int frames = kBlockFrames >> halvings;
      auto& past = pasts_[halvings++];
      std::ranges::copy(past, signal - kPastFrames);
      std::copy_n(signal + frames - kPastFrames, kPastFrames, past.begin());
      kernels.decimate(signal, frames, halfBandTaps(), halved);
      std::swap(signal, halved);
    }
    const FeedBlock block{signal, track.advance(), track.blockFrames, gains.curve(bandOf(octave))};
    kernels.addFeeds({&block, 1});
    track.commit();
    track.powerSumAt(0) = track.powerSum += kernels.topPower(block.out, block.frames);
  }
}

}  // namespace earshot::dsp
