#include "dsp/bus.h"

namespace earshot::dsp {

// The spare blocks leave every filter, and the protection after them, holding silence.
Bus::Bus(const Hrtf& hrtf, const NetworkDesign& design, int sampleRate)
    : inputs_{{}, {}, Reverb(design, sampleRate)},
      decoder_(hrtf),
      bands_(sampleRate),
      tailBlocks_((decoder_.tailFrames() + bands_.tailFrames()) / kBlockFrames + 4) {}

Bus::Inputs& Bus::inputs() {
  blocksLeft_ = tailBlocks_;
  return inputs_;
}

void Bus::apply(const Head& head) {
  inputs_.reverb.apply(inputs_.field);
  decoder_.apply(inputs_.field, head, inputs_.ears);
  bands_.apply(inputs_.ears, output_);
  inputs_.field.fill({});
  inputs_.ears.fill({});
  blocksLeft_ = inputs_.reverb.isRinging() ? tailBlocks_ : blocksLeft_ - 1;
}

}  // namespace earshot::dsp
