// Script functions that control the renderer's listener, buses, budget and voices.
#include "bindings/dsp/renderer_functions.h"

#include "dsp/voice/layers.h"

namespace earshot::dsp {
namespace {

void setListener(ScriptCall& call) {
  ListenerSettings listener;
  std::copy_n(call.floats(1, 9).begin(), 9, listener.axes);
  listener.outputMode = call.integer(2);
  listener.protection = call.integer(3) != 0;
  rendererOf(call).setListener(listener);
}

void setBusControls(ScriptCall& call) {
  const BusSettings settings{static_cast<float>(call.number(2)), call.integer(3) != 0,
                             static_cast<float>(call.number(4))};
  rendererOf(call).setBus(call.integer(1), settings);
}

// A layout::VoiceState for each voice.
void pollVoices(ScriptCall& call) {
  const auto voices = call.handles<Voice>(0);
  const std::span<uint8_t> states = call.bytes(1);
  for (size_t index = 0; index < std::min(voices.size(), states.size()); ++index)
    states[index] =
        static_cast<int>(voices[index]->state()) + layout::VoiceState::hadBadSamples * voices[index]->hadBadSamples();
}

void fadeLayer(ScriptCall& call) {
  call.handle<Layers>(0)->setLayerGain(call.integer(1), call.number(2), call.number(3));
}

constexpr ScriptFunction kFunctions[] = {
    {"setListener", setListener},
    {"stateChangeCount", [](ScriptCall& call) { call.returnNumber(rendererOf(call).stateChangeCount()); }},
    {"collectVoices", [](ScriptCall& call) { rendererOf(call).collect(); }},
    {"publishTable", [](ScriptCall& call) { call.handle<Voice>(0)->publish(call.doubles(1)); }},
    {"setVoiceVolume", [](ScriptCall& call) { call.handle<Voice>(0)->setVolume(call.number(1)); }},
    {"setVoicePitch", [](ScriptCall& call) { call.handle<Voice>(0)->setPitch(call.number(1)); }},
    {"setVoicePaused", [](ScriptCall& call) { call.handle<Voice>(0)->setPaused(call.integer(1) != 0); }},
    {"setMixBudget",
     [](ScriptCall& call) {
       rendererOf(call).setBudget({call.integer(1), call.integer(2), static_cast<float>(call.number(3))});
     }},
    {"reportLoad", [](ScriptCall& call) { rendererOf(call).reportLoad(call.doubles(1, layout::AudioLoad::size)); }},
    {"setBusControls", setBusControls},
    {"fadeLayer", fadeLayer},
    {"fadeLayers", [](ScriptCall& call) { call.handle<Layers>(0)->setFade(call.number(1), call.number(2)); }},
    {"fadeLevel", [](ScriptCall& call) { call.returnNumber(call.handle<Layers>(0)->fadeLevel()); }},
    {"stopVoice", [](ScriptCall& call) { call.handle<Voice>(0)->stop(); }},
    {"setVoiceBus", [](ScriptCall& call) { call.handle<Voice>(0)->setBus(call.integer(1)); }},
    {"cutTails", [](ScriptCall& call) { rendererOf(call).cutTails(); }},
    {"pollVoices", pollVoices},
    {"voiceState", [](ScriptCall& call) { call.returnNumber(static_cast<int>(call.handle<Voice>(0)->state())); }},
};

}  // namespace

std::span<const ScriptFunction> functions() { return kFunctions; }

}  // namespace earshot::dsp
