// Mixes a diffuser's inputs into its waves, and filters each with its burst.
#include "dsp/reverb/diffuser.h"

namespace earshot::dsp {
namespace {

int ringFramesFor(const Bursts& bursts, int blockFrames) {
  int longest = 0;
  for (const std::vector<Pulse>& burst : bursts) longest = std::max(longest, burst.back().delayFrames);
  return (longest / blockFrames + 2) * blockFrames;
}

}  // namespace

Diffuser::Diffuser(const Bursts& bursts, int blockFrames)
    : bursts_(&bursts),
      blockFrames_(blockFrames),
      ringFrames_(ringFramesFor(bursts, blockFrames)),
      samples_(kInputs * blockFrames + kWaves * (ringFrames_ + blockFrames)) {}

void Diffuser::apply(WaveBlocks& waves) {
  const ReverbKernels& kernels = reverbKernels();
  head_ = (head_ + blockFrames_) % ringFrames_;
  kernels.mixInputs(samples_.data(), blockFrames_, ring(0) + head_, ringFrames_ + blockFrames_);
  for (int wave = 0; wave < kWaves; ++wave) {
    if (head_ == 0) std::copy_n(ring(wave), blockFrames_, ring(wave) + ringFrames_);
    kernels.addPulses(ring(wave), ringFrames_, head_, (*bursts_)[wave], blockFrames_, waves[wave].samples);
  }
  --blocksLeft_;
}

void Diffuser::reset() {
  if (isAwake()) std::ranges::fill(samples_, 0.0f);
  blocksLeft_ = 0;
}

}  // namespace earshot::dsp
