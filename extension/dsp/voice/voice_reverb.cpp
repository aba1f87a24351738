// Keeps a voice's history in the newest rings, and runs its send and its feeds for one block.
#include "dsp/voice/voice_reverb.h"

namespace earshot::dsp {

void VoiceReverb::followRings(EnvelopeStore& store, int& samplesToMove) {
  OctaveRings* rings = store.newestRings();
  if (rings == history_.rings() || (samplesToMove <= 0 && history_.heldSamples() > 0)) return;
  samplesToMove -= history_.heldSamples();
  history_.moveTo(*rings);
  store.noteMovedTo(*rings);
}

void VoiceReverb::followCuts(const Bus& bus, const PathContext& context) {
  if (bus_ == &bus && cutCount_ != bus.cutCount()) {
    history_.clear();
    send_.restart(context);
  }
  bus_ = &bus;
  cutCount_ = bus.cutCount();
}

void VoiceReverb::apply(const DelayLine* line, const Envelope* envelope, const PathContext& context,
                        std::span<const BusRoute::Branch> branches) {
  followCuts(*branches[0].bus, context);
  send_.apply(line, context, history_);
  feeds_.apply(envelope, history_, branches);
}

}  // namespace earshot::dsp
