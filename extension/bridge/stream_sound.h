#pragma once

#include "bridge/variant.h"
#include "dsp/renderer.h"

namespace earshot::bridge {

// Reads a started AudioStreamPlayback on the audio thread, mixed down to mono.
std::unique_ptr<dsp::Sound> makeStreamSound(Variant playback);

}  // namespace earshot::bridge
