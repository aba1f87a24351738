#include "bridge/audio_functions.h"

#include "bridge/audio_effect.h"
#include "bridge/embedded.h"
#include "bridge/marshal.h"
#include "bridge/stream_sound.h"
#include "dsp/layers.h"

namespace earshot::bridge {
namespace {

using dsp::Layers;

void createMix(ScriptCall& call) {
  const std::string_view own = embedded::hrtf();
  std::span<const uint8_t> hrtf = call.bytes(1);
  if (hrtf.empty()) hrtf = {reinterpret_cast<const uint8_t*>(own.data()), own.size()};
  call.returnHandle(std::make_shared<Mix>(dsp::Renderer::create(call.integer(0), hrtf)));
}

std::unique_ptr<dsp::Sound> soundOf(ScriptEngine& engine, const Value& input) {
  const std::shared_ptr<Shared> handle = engine.unwrapHandle(input);
  if (auto inlet = std::dynamic_pointer_cast<Inlet>(handle)) return makeInletSound(std::move(inlet));
  if (auto layers = std::dynamic_pointer_cast<Layers>(handle)) return Layers::soundOf(std::move(layers));
  return makeStreamSound(toVariant(input));
}

constexpr ScriptFunction kFunctions[] = {
    {"createMix", createMix},
    {"instancesMade", [](ScriptCall& call) { call.returnNumber(call.handle<Mix>(0)->instancesMade); }},
    {"isMixing", [](ScriptCall& call) { call.returnNumber(call.handle<Mix>(0)->isMixing()); }},
    {"createInlet", [](ScriptCall& call) { call.returnHandle(std::make_shared<Inlet>()); }},
    {"tuneInlet", [](ScriptCall& call) { call.handle<Inlet>(0)->tune(call.number(1), call.integer(2) != 0); }},
};

}  // namespace

void installAudioFunctions(ScriptEngine& engine) {
  engine.define(dsp::functions());
  engine.define(kFunctions);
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
