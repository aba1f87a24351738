// Halves a signal's rate again and again, and keeps its past at each rate in a ring.
#include "dsp/feeds/octave_history.h"

#include <functional>
#include <numeric>

#include "dsp/primitives/kaiser.h"

namespace earshot::dsp {
namespace {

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

OctaveRings::OctaveRings(const TrackBlocks& blockCounts) : blocks(blockCounts) {
  for (int track = 0; track < kTracks; ++track)
    samples[track].reset(new float[(blocks[track] + 1) * (kBlockFrames >> track)]);
}

void OctaveHistory::Track::append(const float* block) {
  head = heldFrames == 0 || head + blockFrames == ringFrames ? 0 : head + blockFrames;
  heldFrames = std::min(heldFrames + blockFrames, ringFrames);
  if (block)
    std::copy_n(block, blockFrames, samples + head);
  else
    std::fill_n(samples + head, blockFrames, 0.0f);
  if (head == 0 && heldFrames == ringFrames) std::copy_n(samples, blockFrames, samples + ringFrames);
}

OctaveHistory::OctaveHistory() {
  for (int index = 0; index < kTracks; ++index) tracks_[index].blockFrames = kBlockFrames >> index;
  // Designed here, and not on the audio thread.
  halfBandTaps();
}

void OctaveHistory::moveTo(OctaveRings& longer) {
  rings_ = &longer;
  for (int index = 0; index < kTracks; ++index) {
    Track& track = tracks_[index];
    const Track old = track;
    const int frames = track.blockFrames;
    track.samples = longer.samples[index].get();
    track.ringFrames = longer.blocks[index] * frames;
    track.heldFrames = 0;
    for (int back = old.heldFrames - frames; back >= 0; back -= frames)
      track.append(old.samples + old.head - back + (back > old.head ? old.ringFrames : 0));
    // A full ring begins in the middle of a sound, which a longer feed would meet with a click.
    if (old.heldFrames == 0 || old.heldFrames < old.ringFrames) continue;
    for (int i = 0; i < 3 * frames; ++i) track.samples[i] *= smoothstep(std::max(i - frames, 0) / (2.0f * frames));
  }
}

int OctaveHistory::heldSamples() const {
  return std::transform_reduce(tracks_.begin(), tracks_.end(), 0, std::plus(), std::mem_fn(&Track::heldFrames));
}

void OctaveHistory::clear() {
  for (Track& track : tracks_) track.heldFrames = 0;
  pasts_ = {};
  silentBlocks_ = unwrittenBlocks_ = kNever;
}

void OctaveHistory::fillGap() {
  for (Track& track : tracks_) {
    const bool isAllGone = unwrittenBlocks_ * track.blockFrames >= track.ringFrames;
    if (isAllGone) track.heldFrames = 0;
    for (int block = isAllGone ? 1 : unwrittenBlocks_; block > 0; --block) track.append(nullptr);
  }
  unwrittenBlocks_ = 0;
}

void OctaveHistory::write(const float* samples) {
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
  tracks_[0].append(signal);
  for (int halvings = 0; halvings < kMaxHalvings; ++halvings) {
    const int frames = kBlockFrames >> halvings;
    std::ranges::copy(pasts_[halvings], signal - kPastFrames);
    std::copy_n(signal + frames - kPastFrames, kPastFrames, pasts_[halvings].begin());
    kernels.decimate(signal, frames, halfBandTaps(), halved);
    std::swap(signal, halved);
    tracks_[halvings + 1].append(signal);
  }
}

}  // namespace earshot::dsp
