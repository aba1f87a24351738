// Runs a bus's stages for one block, and puts it to sleep once it is silent.
#include "dsp/mixer/bus.h"

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

// The four spare blocks of `tailBlocks_` flush every filter, and the protection after them, with silence.
Bus::Bus(const Hrtf& hrtf, const ReverbDesign& design, std::span<const float> highPass)
    : inputs_{TapInputs(design.sampleRate), Reverb(design)},
      fullBandDelays_(kHarmonics + kEars, History(BandFilter::latencyFramesAt(design.sampleRate))),
      decoder_(hrtf),
      bands_(kSpeakerPairs, BandFilter(highPass)),
      cutBlocks_(rampBlocksAt(design.sampleRate) + 2 * kSettlingBlocks),
      tailBlocks_((decoder_.tailFrames() + bands_[0].tailFrames()) / kBlockFrames + 4) {}

Bus::Inputs& Bus::inputs() {
  blocksLeft_ = tailBlocks_;
  return inputs_;
}

void Bus::clearReverb() {
  inputs_.reverb.reset();
  cutBlocksLeft_ = 0;
  ++cutCount_;
}

void Bus::cutTail() {
  if (cutBlocksLeft_ > 0) return;
  if (inputs_.reverb.isRinging())
    cutBlocksLeft_ = cutBlocks_;
  else
    clearReverb();
}

void Bus::clear(const Head& head) {
  clearReverb();
  while (isAwake()) apply(head, kSpeakerPairs);
}

// The fade outlasts the ramp of voices that are turned down at the same time, so they leave nothing in the reverb.
void Bus::fadeReverb() {
  fading_.fill({});
  inputs_.reverb.apply(fading_);
  const auto levelAt = [&](int blocksLeft) { return std::clamp((blocksLeft - 1.0f) / (cutBlocks_ - 1), 0.0f, 1.0f); };
  const Curve gain =
      Curve::fromPoints(levelAt(cutBlocksLeft_ + 1), levelAt(cutBlocksLeft_), levelAt(cutBlocksLeft_ - 1));
  for (int channel = 0; channel < kFieldChannels; ++channel)
    signalKernels().addScaled(fading_[channel].samples, gain, inputs_.field[channel].samples);
  if (--cutBlocksLeft_ == 0) clearReverb();
}

// By as much as the high band's filter will. The low band joins after that, and so has more time for its own filter.
void Bus::delayFullBand() {
  for (int harmonic = 0; harmonic < kHarmonics; ++harmonic)
    fullBandDelays_[harmonic].delay(inputs_.field[kFullBand * kHarmonics + harmonic]);
  for (int ear = 0; ear < kEars; ++ear) fullBandDelays_[kHarmonics + ear].delay(inputs_.speakers[0][kFullBand][ear]);
}

void Bus::apply(const Head& head, int pairs) {
  if (cutBlocksLeft_ > 0) {
    fadeReverb();
  } else {
    inputs_.reverb.apply(inputs_.field);
  }
  delayFullBand();
  inputs_.lowBand.moveInto(inputs_.field);
  decoder_.apply(inputs_.field, head, inputs_.speakers);
  for (int pair = 0; pair < pairs; ++pair) {
    bands_[pair].apply(inputs_.speakers[pair], outputs_[pair]);
    inputs_.speakers[pair].fill({});
  }
  inputs_.field.fill({});
  blocksLeft_ = inputs_.reverb.isRinging() || cutBlocksLeft_ > 0 ? tailBlocks_ : blocksLeft_ - 1;
}

}  // namespace earshot::dsp
