#pragma once

#include "dsp/mixer/renderer.h"
#include "godot/api/variant.h"

namespace earshot::bridge {

// Reads a started AudioStreamPlayback on the audio thread, mixed down to mono.
std::unique_ptr<dsp::Sound> makeStreamSound(Variant playback);

}  // namespace earshot::bridge
