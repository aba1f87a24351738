#include "bridge/audio_functions.h"

#include <algorithm>

#include "bridge/audio_effect.h"
#include "bridge/embedded.h"
#include "bridge/marshal.h"
#include "bridge/stream_sound.h"
#include "dsp/layers.h"
#include "layouts.h"

namespace earshot::bridge {
namespace {

using dsp::Layers;
using dsp::Voice;

void createMix(ScriptCall& call) {
  const std::string_view own = embedded::hrtf();
  std::span<const uint8_t> hrtf = call.bytes(1);
  if (hrtf.empty()) hrtf = {reinterpret_cast<const uint8_t*>(own.data()), own.size()};
  call.returnHandle(std::make_shared<Mix>(dsp::Renderer::create(call.integer(0), hrtf)));
}

void setListener(ScriptCall& call) {
  dsp::ListenerSettings listener;
  std::copy_n(call.floats(1, 9).begin(), 9, listener.axes);
  listener.outputMode = call.integer(2);
  listener.protection = call.integer(3) != 0;
  call.handle<Mix>(0)->renderer->setListener(listener);
}

void treatBus(ScriptCall& call) {
  const dsp::BusSettings settings{static_cast<float>(call.number(2)), call.integer(3) != 0,
                                  static_cast<float>(call.number(4))};
  call.handle<Mix>(0)->renderer->setBus(call.integer(1), settings);
}

// For each voice its state, and 4 more where it has had samples that were not finite.
void pollVoices(ScriptCall& call) {
  const auto voices = call.handles<Voice>(0);
  const std::span<uint8_t> states = call.bytes(1);
  for (size_t index = 0; index < std::min(voices.size(), states.size()); ++index)
    states[index] = static_cast<int>(voices[index]->state()) + 4 * voices[index]->hadBadSamples();
}

void fadeLayer(ScriptCall& call) { call.handle<Layers>(0)->aimGain(call.integer(1), call.number(2), call.number(3)); }

std::unique_ptr<dsp::Sound> soundOf(ScriptEngine& engine, const Value& input) {
  const std::shared_ptr<Shared> handle = engine.unwrapHandle(input);
  if (auto inlet = std::dynamic_pointer_cast<Inlet>(handle)) return makeInletSound(std::move(inlet));
  if (auto layers = std::dynamic_pointer_cast<Layers>(handle)) return Layers::soundOf(std::move(layers));
  return makeStreamSound(toVariant(input));
}

constexpr ScriptFunction kMainThreadFunctions[] = {
    {"createMix", createMix},
    {"setListener", setListener},
    {"collectVoices", [](ScriptCall& call) { call.handle<Mix>(0)->renderer->collect(); }},
    {"setVoiceVolume", [](ScriptCall& call) { call.handle<Voice>(0)->setVolume(call.number(1)); }},
    {"setVoicePitch", [](ScriptCall& call) { call.handle<Voice>(0)->setPitch(call.number(1)); }},
    {"setVoicePaused", [](ScriptCall& call) { call.handle<Voice>(0)->setPaused(call.integer(1) != 0); }},
    {"setVoiceMuted", [](ScriptCall& call) { call.handle<Voice>(0)->setMuted(call.integer(1) != 0); }},
    {"setMixBudget",
     [](ScriptCall& call) {
       call.handle<Mix>(0)->renderer->setBudget({call.integer(1), call.integer(2), static_cast<float>(call.number(3))});
     }},
    {"reportLoad",
     [](ScriptCall& call) { call.handle<Mix>(0)->renderer->reportLoad(call.doubles(1, layout::AudioLoad::size)); }},
    {"treatBus", treatBus},
    {"fadeLayer", fadeLayer},
    {"fadeLayers", [](ScriptCall& call) { call.handle<Layers>(0)->aimFade(call.number(1), call.number(2)); }},
    {"fadeLevel", [](ScriptCall& call) { call.returnNumber(call.handle<Layers>(0)->fadeLevel()); }},
    {"stopVoice", [](ScriptCall& call) { call.handle<Voice>(0)->stop(); }},
    {"setVoiceBus", [](ScriptCall& call) { call.handle<Voice>(0)->setBus(call.integer(1)); }},
    {"cutTails", [](ScriptCall& call) { call.handle<Mix>(0)->renderer->cutTails(); }},
    {"instancesMade", [](ScriptCall& call) { call.returnNumber(call.handle<Mix>(0)->instancesMade); }},
    {"isMixing", [](ScriptCall& call) { call.returnNumber(call.handle<Mix>(0)->isMixing()); }},
    {"createInlet", [](ScriptCall& call) { call.returnHandle(std::make_shared<Inlet>()); }},
    {"tuneInlet", [](ScriptCall& call) { call.handle<Inlet>(0)->tune(call.number(1), call.integer(2) != 0); }},
    {"pollVoices", pollVoices},
    {"voiceState", [](ScriptCall& call) { call.returnNumber(static_cast<int>(call.handle<Voice>(0)->state())); }},
};

}  // namespace

void installAudioFunctions(ScriptEngine& engine) {
  engine.define(kMainThreadFunctions);
  engine.define("openBus", [&engine](std::span<const Value> arguments) {
    std::shared_ptr<Mix> mix = engine.handleOf<Mix>(arguments[0]);
    const int bus = arguments[1].integer();
    if (bus < 0 || bus >= dsp::kMaxBuses)
      throw std::out_of_range("at most " + std::to_string(dsp::kMaxBuses) + " buses can carry Earshot's sound");
    mix->renderer->openBus(bus);
    return toScript(makeAudioEffect(std::move(mix), bus));
  });
  engine.define("inletEffect", [&engine](std::span<const Value> arguments) {
    return toScript(makeInletEffect(engine.handleOf<Inlet>(arguments[0])));
  });
  engine.define("makeLayers", [&engine](std::span<const Value> arguments) {
    const auto layers = std::make_shared<Layers>(static_cast<float>(arguments[1].number()));
    for (const Value& layer : arguments[0].items()) {
      layers->add(makeStreamSound(toVariant(layer["playback"])), layer["atFrames"].number(),
                  static_cast<float>(layer["gain"].number()), static_cast<float>(layer["pitch"].number()));
    }
    return engine.wrapHandle(layers);
  });
  engine.define("startVoice", [&engine](std::span<const Value> arguments) {
    const Value& options = arguments[1];
    const Value table = options["table"];
    const auto [element, bytes] = table.typedArray();
    if (element != Element::float64) throw std::invalid_argument("a tap table is a Float64Array");
    return engine.wrapHandle(
        engine.handleOf<Mix>(arguments[0])
            ->renderer->play({
                .sound = soundOf(engine, options["input"]),
                .tapTable = {reinterpret_cast<const double*>(bytes.data()), bytes.size() / sizeof(double)},
                .bus = options["bus"].integer(),
                .volume = static_cast<float>(options["volume"].number()),
                .pitch = static_cast<float>(options["pitch"].number()),
                .maxDelaySeconds = options["maxDelaySeconds"].number(),
                .grownDelaySeconds = options["grownDelaySeconds"].number(),
                .isFlat = options["isFlat"].truth(),
                .isPaused = options["isPaused"].truth(),
                .isMuted = options["isMuted"].truth(),
            }));
  });
}

}  // namespace earshot::bridge
