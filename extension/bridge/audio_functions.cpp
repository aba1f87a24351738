#include "bridge/audio_functions.h"

#include <algorithm>

#include "bridge/audio_effect.h"
#include "bridge/embedded.h"
#include "bridge/marshal.h"
#include "bridge/stream_sound.h"

namespace earshot::bridge {
namespace {

using dsp::Voice;

void createMix(ScriptCall& call) {
  const std::string_view hrtf = embedded::hrtf();
  call.returnHandle(std::make_shared<Mix>(
      dsp::Renderer::create(call.integer(0), {reinterpret_cast<const uint8_t*>(hrtf.data()), hrtf.size()})));
}

void setListener(ScriptCall& call) {
  dsp::ListenerSettings listener;
  std::copy_n(call.floats(1, 9).begin(), 9, listener.axes);
  listener.outputMode = call.integer(2);
  listener.protection = call.integer(3) != 0;
  call.handle<Mix>(0)->renderer->setListener(listener);
}

constexpr ScriptFunction kVoiceFunctions[] = {
    {"publishTable", [](ScriptCall& call) { call.handle<Voice>(0)->publish(call.doubles(1)); }},
};

constexpr ScriptFunction kMainThreadFunctions[] = {
    {"createMix", createMix},
    {"setListener", setListener},
    {"collectVoices", [](ScriptCall& call) { call.handle<Mix>(0)->renderer->collect(); }},
    {"setVoiceVolume", [](ScriptCall& call) { call.handle<Voice>(0)->setVolume(call.number(1)); }},
    {"setVoicePitch", [](ScriptCall& call) { call.handle<Voice>(0)->setPitch(call.number(1)); }},
    {"setVoicePaused", [](ScriptCall& call) { call.handle<Voice>(0)->setPaused(call.integer(1) != 0); }},
    {"stopVoice", [](ScriptCall& call) { call.handle<Voice>(0)->stop(); }},
    {"voiceState", [](ScriptCall& call) { call.returnNumber(static_cast<int>(call.handle<Voice>(0)->state())); }},
};

std::shared_ptr<Mix> mixOf(const ScriptEngine& engine, const Value& handle) {
  auto mix = std::dynamic_pointer_cast<Mix>(engine.unwrapHandle(handle));
  if (!mix) throw std::invalid_argument("expected the mix's handle");
  return mix;
}

}  // namespace

std::span<const ScriptFunction> voiceFunctions() { return kVoiceFunctions; }

void installAudioFunctions(ScriptEngine& engine) {
  engine.define(kMainThreadFunctions);
  engine.define("openBus", [&engine](auto arguments) {
    std::shared_ptr<Mix> mix = mixOf(engine, arguments[0]);
    const int bus = arguments[1].integer();
    if (bus < 0 || bus >= dsp::kMaxBuses)
      throw std::out_of_range("at most " + std::to_string(dsp::kMaxBuses) + " buses can carry Earshot's sound");
    mix->renderer->openBus(bus);
    return toScript(makeAudioEffect(std::move(mix), bus));
  });
  engine.define("startVoice", [&engine](auto arguments) {
    const Value& options = arguments[1];
    const Value table = options["table"];
    const auto [element, bytes] = table.typedArray();
    if (element != Element::float64) throw std::invalid_argument("a tap table is a Float64Array");
    return engine.wrapHandle(
        mixOf(engine, arguments[0])
            ->renderer->play({
                .sound = makeStreamSound(toVariant(options["playback"])),
                .tapTable = {reinterpret_cast<const double*>(bytes.data()), bytes.size() / sizeof(double)},
                .bus = options["bus"].integer(),
                .volume = static_cast<float>(options["volume"].number()),
                .pitch = static_cast<float>(options["pitch"].number()),
                .maxDelaySeconds = options["maxDelaySeconds"].number(),
            }));
  });
}

}  // namespace earshot::bridge
