// Runs the diffusers that are awake, merges their octaves from the lowest up, and encodes the waves.
#include "dsp/reverb/reverb.h"

#include "dsp/reverb/waves.h"

namespace earshot::dsp {
namespace {

constexpr int kScales = layout::EnvelopeNode::scaleCount;
// By then the lowest crossover, which rings longest, has fallen by over 80 dB.
constexpr double kFilterTailSeconds = 0.1;

}  // namespace

ReverbDesign::ReverbDesign(int rateHz) : sampleRate(rateHz), bands(octaveBandsAt(rateHz)) {
  for (int octave = 0; octave < kOctaveCount; ++octave)
    velvet[octave] = designVelvet(bands[octave], octave * kScales + 1);
}

Reverb::Reverb(const ReverbDesign& design)
    : bands_(design.bands),
      tailBlocks_(static_cast<int>(std::ceil(kFilterTailSeconds * design.sampleRate / kBlockFrames))) {
  diffusers_.reserve(kOctaveCount * kScales);
  for (int octave = 0; octave < kOctaveCount; ++octave) {
    for (const Velvet& velvet : design.velvet[octave]) diffusers_.emplace_back(velvet, bands_[octave].blockFrames());
  }
  for (const double seconds : kAllpassSeconds)
    allpasses_.push_back({std::vector<WaveFrame>(static_cast<size_t>(std::ceil(seconds * design.sampleRate)))});
  for (int wave = 0; wave < kWaves; ++wave) {
    const Harmonics harmonics = harmonicsOf(waveDirections()[wave]);
    for (int harmonic = 0; harmonic < kHarmonics; ++harmonic) encoding_[harmonic][wave] = harmonics[harmonic];
  }
}

void Reverb::reset() {
  for (Diffuser& each : diffusers_) each.reset();
  crossovers_ = {};
  for (Allpass& allpass : allpasses_) std::ranges::fill(allpass.delay, WaveFrame{});
  blocksLeft_ = 0;
}

void Reverb::diffuse(int octave, WaveFrame* frames) {
  const int count = bands_[octave].blockFrames();
  for (Block& wave : std::span(waves_).first(kWaves)) std::fill_n(wave.samples, count, 0.0f);
  for (int scale = kScales - 1; scale >= 0; --scale) {
    if (!diffuser(octave, scale).isAwake()) continue;
    diffuser(octave, scale).apply(diffuser(octave, finishingScaleOf(scale)), waves_);
    blocksLeft_ = tailBlocks_ + 1;
  }
  reverbKernels().interleave(waves_, count, frames);
}

void Reverb::apply(Field& field) {
  if (!isRinging()) return;
  const ReverbKernels& kernels = reverbKernels();
  WaveFrame *below = merged_[0].data(), *above = merged_[1].data();
  diffuse(0, below);
  for (int octave = 1; octave < kOctaveCount; ++octave) {
    const OctaveBand& band = bands_[octave];
    diffuse(octave, above);
    kernels.mergeBands(below, band.blockFrames() / bands_[octave - 1].blockFrames(), band.crossover,
                       crossovers_[octave], std::span(above, band.blockFrames()));
    std::swap(below, above);
  }
  for (Allpass& allpass : allpasses_)
    allpass.position = kernels.allpass(allpass.delay, allpass.position, kAllpassGain, below);
  kernels.deinterleave(below, waves_);
  for (int harmonic = 0; harmonic < kHarmonics; ++harmonic)
    kernels.addWaves(waves_, encoding_[harmonic].data(), field[harmonic].samples);
  if (--blocksLeft_ == 0) reset();
}

}  // namespace earshot::dsp
