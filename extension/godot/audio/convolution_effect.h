// The native half of the script class EarshotConvolution: its instances, which Godot's mixer calls.
#pragma once

#include "godot/api/variant.h"
#include "godot/script/script_engine.h"

namespace earshot::bridge {

void registerConvolutionInstance();
void unregisterConvolutionInstance();

// Defines `native.convolutionOf`, and the functions of extension/bindings/dsp/convolution_functions.h.
void installConvolution(ScriptEngine& engine);

// Gives EarshotConvolution a native `_instantiate`, and leaves any other class alone. Godot calls that with its mixer
// locked, and on the audio thread when the device changes, so it must not wait for the script engine.
void overrideNatively(const StringName& className, GDExtensionClassCreationInfo5& creation);

}  // namespace earshot::bridge
