// A Godot AudioStreamPlayback as a Sound for the renderer.
#pragma once

#include "dsp/mixer/renderer.h"
#include "godot/api/variant.h"

namespace earshot::bridge {

// The playback must have been started. It is read on the audio thread.
std::unique_ptr<dsp::Sound> makeStreamSound(Variant playback);

}  // namespace earshot::bridge
