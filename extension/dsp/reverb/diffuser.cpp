// Spreads a diffuser's diffuse inputs over the waves, and filters each wave with its burst.
#include "dsp/reverb/diffuser.h"

namespace earshot::dsp {
namespace {

int longestDelayOf(const Bursts& bursts) {
  int longest = 0;
  for (const std::vector<Pulse>& burst : bursts) longest = std::max(longest, burst.back().delayFrames);
  return longest;
}

}  // namespace

Diffuser::Diffuser(const Velvet& velvet, int blockFrames) : velvet_(&velvet), blockFrames_(blockFrames) {
  rings_.reserve(kWaves + kDiffusePatterns);
  for (int index = 0; index < kWaves + kDiffusePatterns; ++index)
    rings_.emplace_back(longestDelayOf(index < kWaves ? velvet.bursts : velvet.spreads), blockFrames);
}

void Diffuser::spread(Diffuser& finishing) {
  const std::span patterns = std::span(rings_).subspan(kWaves);
  if (std::ranges::any_of(patterns, &PulseRing::hasInput)) {
    reverbKernels().mixPatterns({patterns[0].input(), patterns[1].input(), patterns[2].input(), patterns[3].input()},
                                blockFrames_);
  }
  for (int index = 0; index < kDiffusePatterns && patterns[index].isAwake(); ++index) {
    patterns[index].commit();
    for (int wave = index; wave < kWaves; wave += kDiffusePatterns)
      patterns[index].addFiltered(velvet_->spreads[wave], finishing.input(wave));
    patterns[index].advance();
  }
}

void Diffuser::apply(Diffuser& finishing, WaveBlocks& waves) {
  spread(finishing);
  for (int wave = 0; wave < kWaves; ++wave) {
    PulseRing& ring = rings_[wave];
    if (!ring.isAwake()) continue;
    ring.commit();
    ring.addFiltered(velvet_->bursts[wave], waves[wave].samples);
    ring.advance();
  }
  isAwake_ = std::ranges::any_of(rings_, &PulseRing::isAwake);
}

void Diffuser::reset() {
  for (PulseRing& ring : rings_) ring.reset();
  isAwake_ = false;
}

}  // namespace earshot::dsp
