#include "dsp/mixer/bus.h"

#include "dsp/primitives/kernels.h"

namespace earshot::dsp {

// The spare blocks leave every filter, and the protection after them, holding silence.
Bus::Bus(const Hrtf& hrtf, const NetworkDesign& design, int sampleRate)
    : inputs_{{}, Reverb(design, sampleRate)},
      decoder_(hrtf),
      bands_(kSpeakerPairs, BandFilter(sampleRate)),
      cutBlocks_(rampBlocksAt(sampleRate) + 2 * kSettlingBlocks),
      tailBlocks_((decoder_.tailFrames() + bands_[0].tailFrames()) / kBlockFrames + 4) {}

Bus::Inputs& Bus::inputs() {
  blocksLeft_ = tailBlocks_;
  return inputs_;
}

void Bus::cutTail() {
  if (inputs_.reverb.isRinging() && cutBlocksLeft_ == 0) cutBlocksLeft_ = cutBlocks_;
}

void Bus::empty(const Head& head) {
  inputs().reverb.reset();
  cutBlocksLeft_ = 0;
  while (isAwake()) apply(head, kSpeakerPairs);
}

// It outlasts the ramp of the voices that are turned down with it, so that they leave nothing behind.
void Bus::fadeReverb() {
  fading_.fill({});
  inputs_.reverb.apply(fading_);
  const auto levelAt = [&](int blocksLeft) { return std::clamp((blocksLeft - 1.0f) / (cutBlocks_ - 1), 0.0f, 1.0f); };
  const Curve gain = Curve::through(levelAt(cutBlocksLeft_ + 1), levelAt(cutBlocksLeft_), levelAt(cutBlocksLeft_ - 1));
  for (int channel = 0; channel < kFieldChannels; ++channel)
    signalKernels().addScaled(fading_[channel].samples, gain, inputs_.field[channel].samples);
  inputs_.isReverbEmptied = --cutBlocksLeft_ == 0;
  if (inputs_.isReverbEmptied) inputs_.reverb.reset();
}

void Bus::apply(const Head& head, int pairs) {
  if (cutBlocksLeft_ > 0) {
    fadeReverb();
  } else {
    inputs_.reverb.apply(inputs_.field);
    inputs_.isReverbEmptied = false;
  }
  decoder_.apply(inputs_.field, head, inputs_.speakers);
  for (int pair = 0; pair < pairs; ++pair) {
    bands_[pair].apply(inputs_.speakers[pair], outputs_[pair]);
    inputs_.speakers[pair].fill({});
  }
  inputs_.field.fill({});
  blocksLeft_ = inputs_.reverb.isRinging() || cutBlocksLeft_ > 0 ? tailBlocks_ : blocksLeft_ - 1;
}

}  // namespace earshot::dsp
