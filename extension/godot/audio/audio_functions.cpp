// Script functions for the mix, inlets, stream feeds and starting voices.
#include "godot/audio/audio_functions.h"

#include "dsp/voice/layers.h"
#include "godot/audio/bus_effect.h"
#include "godot/audio/recorded_voice.h"
#include "godot/audio/stream_sound.h"
#include "godot/embedded.h"
#include "godot/values/marshal.h"
#include "godot/values/objects.h"

namespace earshot::bridge {
namespace {

using dsp::Layers;

void createMix(ScriptCall& call) {
  const std::string_view own = embedded::hrtf();
  std::span<const uint8_t> hrtf = call.bytes(1);
  if (hrtf.empty()) hrtf = {reinterpret_cast<const uint8_t*>(own.data()), own.size()};
  call.returnHandle(std::make_shared<Mix>(dsp::Renderer::create(call.integer(0), hrtf)));
}

std::unique_ptr<dsp::Sound> soundOf(ScriptEngine& engine, const Value& options) {
  const std::shared_ptr<Shared> input = engine.unwrapHandle(options["input"]);
  if (auto feed = std::dynamic_pointer_cast<StreamFeed>(input)) return StreamFeed::soundOf(std::move(feed));
  InletAttack attack;
  if (const Value given = options["attack"]; !given.isNullish()) {
    attack = {engine.handleOf<Inlet>(given["inlet"]), static_cast<int64_t>(given["fromBlock"].number()),
              static_cast<float>(given["gain"].number())};
  }
  return makeInletSound(engine.handleOf<Inlet>(options["input"]), std::move(attack));
}

std::shared_ptr<StreamFeed> makeFeed(ScriptEngine& engine, const Value& source) {
  if (auto layers = std::dynamic_pointer_cast<Layers>(engine.unwrapHandle(source)))
    return std::make_shared<StreamFeed>(Layers::soundOf(std::move(layers)), nullptr);
  const Variant playback = toVariant(source);
  return std::make_shared<StreamFeed>(makeStreamSound(playback), playback.object());
}

void paceFeed(ScriptCall& call) {
  call.handle<StreamFeed>(0)->setPace({
      .pitch = static_cast<float>(call.number(1)),
      .isPaused = call.integer(2) != 0,
      .followsSpeed = call.integer(3) != 0,
      .followsPause = call.integer(4) != 0,
      .endSeconds = call.number(5),
      .loopSeconds = call.number(6),
  });
}

void paceFeeds(ScriptCall& call) {
  call.handle<Mix>(0)->feeds.setPace({
      .speed = static_cast<float>(call.number(1)),
      .blockSeconds = kBlockFrames / call.number(2),
      .isTreePaused = call.integer(3) != 0,
      .isSuspended = call.integer(4) != 0,
  });
}

// Runs each stock player's internal physics step, in which it tells the mixer its bus and volume. The pitch is set
// right after each step, while that playback is the first that Godot finds.
void stepPlayers(const std::vector<Value>& players) {
  constexpr int kInternalPhysicsProcess = 26;
  const StringName isInTree("is_inside_tree"), canProcess("can_process"), notify("notification");
  const StringName getPitch("get_pitch_scale"), setPitch("set_pitch_scale");
  const Variant what = Variant::ofInt(kInternalPhysicsProcess);
  for (const Value& wrapper : players) {
    const GDExtensionObjectPtr pointer = livingObjectOf(wrapper);
    Variant player = Variant::ofObject(pointer);
    const auto answers = [&player](const StringName& getter) { return player.call(getter, {}).as<GDExtensionBool>(); };
    if (!pointer || !answers(isInTree) || !answers(canProcess)) continue;
    player.call(notify, {&what, 1});
    // A handler of `finished` may have freed it.
    if (!livingObjectOf(wrapper)) continue;
    const Variant pitch = player.call(getPitch, {});
    player.call(setPitch, {&pitch, 1});
  }
}

Value listOf(ScriptEngine& engine, const std::vector<int32_t>& ids) {
  return newTypedArray(engine.context(), Element::int32,
                       {reinterpret_cast<const uint8_t*>(ids.data()), ids.size() * sizeof(int32_t)});
}

constexpr ScriptFunction kFunctions[] = {
    {"createMix", createMix},
    {"instancesMade", [](ScriptCall& call) { call.returnNumber(call.handle<Mix>(0)->instancesMade); }},
    {"isMixing", [](ScriptCall& call) { call.returnNumber(call.handle<Mix>(0)->isMixing()); }},
    {"createInlet", [](ScriptCall& call) { call.returnHandle(std::make_shared<Inlet>()); }},
    {"configureInlet",
     [](ScriptCall& call) { call.handle<Inlet>(0)->configure(call.number(1), call.integer(2) != 0); }},
    {"setInletLate", [](ScriptCall& call) { call.handle<Inlet>(0)->setLate(call.integer(1) != 0); }},
    {"setInletsBehind", [](ScriptCall& call) { Inlet::blocksBehind = call.integer(0) != 0; }},
    {"setFirstBus", [](ScriptCall& call) { call.handle<Mix>(0)->firstBus = call.integer(1); }},
    {"currentBlock", [](ScriptCall& call) { call.returnNumber(currentBlock); }},
    {"inletSoundedAt", [](ScriptCall& call) { call.returnNumber(call.handle<Inlet>(0)->soundedAt()); }},
    {"feedSoundedAt", [](ScriptCall& call) { call.returnNumber(call.handle<StreamFeed>(0)->soundedAt()); }},
    {"feedSkippedTo", [](ScriptCall& call) { call.returnNumber(call.handle<StreamFeed>(0)->skippedToSeconds()); }},
    {"addFeed", [](ScriptCall& call) { call.handle<Mix>(0)->feeds.add(call.handle<StreamFeed>(1), call.integer(2)); }},
    {"setFeedWaiting", [](ScriptCall& call) { call.handle<StreamFeed>(0)->setWaiting(call.integer(1) != 0); }},
    {"closeFeed", [](ScriptCall& call) { call.handle<StreamFeed>(0)->close(); }},
    {"paceFeed", paceFeed},
    {"paceFeeds", paceFeeds},
};

}  // namespace

void installAudioFunctions(ScriptEngine& engine) {
  engine.define(dsp::functions());
  engine.define(kFunctions);
  engine.define("openBus", [&engine](std::span<const Value> arguments) {
    std::shared_ptr<Mix> mix = engine.handleOf<Mix>(arguments[0]);
    const int bus = arguments[1].integer();
    if (bus < 0 || bus >= kMaxBuses)
      throw std::out_of_range("at most " + std::to_string(kMaxBuses) + " buses can carry Earshot's sound");
    mix->renderer->openBus(bus);
    return toScript(makeBusEffect(std::move(mix), bus));
  });
  engine.define("inletEffect", [&engine](std::span<const Value> arguments) {
    return toScript(makeInletEffect(engine.handleOf<Inlet>(arguments[0])));
  });
  engine.define("stepPlayers", [](std::span<const Value> arguments) {
    stepPlayers(arguments[0].items());
    return Value();
  });
  engine.define("makeFeed", [&engine](std::span<const Value> arguments) {
    return engine.wrapHandle(makeFeed(engine, arguments[0]));
  });
  engine.define("collectFeeds", [&engine](std::span<const Value> arguments) {
    const auto [ended, woken] = engine.handleOf<Mix>(arguments[0])->feeds.collect();
    if (ended.empty() && woken.empty()) return Value();
    Value changes(engine.context(), JS_NewObject(engine.context()));
    changes.set("ended", listOf(engine, ended));
    changes.set("woken", listOf(engine, woken));
    return changes;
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
    const std::span tapTable(reinterpret_cast<const double*>(bytes.data()), bytes.size() / sizeof(double));
    std::shared_ptr<dsp::Voice> voice = engine.handleOf<Mix>(arguments[0])
                                            ->renderer->play({
                                                .sound = soundOf(engine, options),
                                                .tapTable = tapTable,
                                                .bus = options["bus"].integer(),
                                                .volume = static_cast<float>(options["volume"].number()),
                                                .pitch = static_cast<float>(options["pitch"].number()),
                                                .maxDelaySeconds = options["maxDelaySeconds"].number(),
                                                .grownDelaySeconds = options["grownDelaySeconds"].number(),
                                                .isFlat = options["isFlat"].truth(),
                                                .isPaused = options["isPaused"].truth(),
                                                .fadesIn = options["fadesIn"].truth(),
                                                .isProminent = options["isProminent"].truth(),
                                            });
    return engine.wrapHandle(std::make_shared<RecordedVoice>(std::move(voice), tapTable));
  });
  engine.define("lastTable", [&engine](std::span<const Value> arguments) {
    const std::vector<double> table = engine.handleOf<RecordedVoice>(arguments[0])->lastTable();
    return newTypedArray(engine.context(), Element::float64,
                         {reinterpret_cast<const uint8_t*>(table.data()), table.size() * sizeof(double)});
  });
}

}  // namespace earshot::bridge
