// The renderer as script functions, so that tests can step it with no device.
#include <algorithm>

#include "common/isa.h"
#include "dsp/layers.h"
#include "layouts.h"
#include "node/module.h"

namespace earshot {
namespace {

using dsp::Layers;
using dsp::Renderer;
using dsp::Voice;

int liveClips = 0;

// Pitch skips or repeats samples, which is enough to show that it arrives.
class Clip final : public dsp::Sound {
 public:
  explicit Clip(std::span<const float> samples) : samples_(samples.begin(), samples.end()) { ++liveClips; }
  ~Clip() override { --liveClips; }

  int read(float* samples, int frames, float pitch) override {
    int count = 0;
    for (; count < frames && position_ < samples_.size(); position_ += pitch) {
      samples[count++] = samples_[static_cast<size_t>(position_)];
    }
    return count;
  }

 private:
  std::vector<float> samples_;
  double position_ = 0;
};

void play(ScriptCall& call) {
  call.returnHandle(call.handle<Renderer>(0)->play({.sound = std::make_unique<Clip>(call.floats(1)),
                                                    .tapTable = call.doubles(2),
                                                    .bus = call.integer(3),
                                                    .volume = static_cast<float>(call.number(4)),
                                                    .maxDelaySeconds = call.number(5)}));
}

void playGrowing(ScriptCall& call) {
  call.returnHandle(call.handle<Renderer>(0)->play({.sound = std::make_unique<Clip>(call.floats(1)),
                                                    .tapTable = call.doubles(2),
                                                    .maxDelaySeconds = call.number(3),
                                                    .grownDelaySeconds = call.number(4)}));
}

void treatBus(ScriptCall& call) {
  const dsp::BusSettings settings{static_cast<float>(call.number(2)), call.integer(3) != 0,
                                  static_cast<float>(call.number(4))};
  call.handle<Renderer>(0)->setBus(call.integer(1), settings);
}

void addLayer(ScriptCall& call) {
  call.handle<Layers>(0)->add(std::make_unique<Clip>(call.floats(1)), call.number(2), call.number(3), 1);
}

void playFlat(ScriptCall& call) {
  call.returnHandle(call.handle<Renderer>(0)->play(
      {.sound = Layers::soundOf(call.handle<Layers>(1)), .tapTable = call.doubles(2), .isFlat = true}));
}

void setListener(ScriptCall& call) {
  dsp::ListenerSettings listener;
  std::copy_n(call.floats(1, 9).begin(), 9, listener.axes);
  listener.outputMode = call.integer(2);
  listener.protection = call.integer(3) != 0;
  call.handle<Renderer>(0)->setListener(listener);
}

void readOutput(ScriptCall& call) {
  constexpr int kSamples = 2 * dsp::kBlockFrames;
  std::copy_n(call.handle<Renderer>(0)->output(call.integer(1), call.integer(3)), kSamples,
              call.floats(2, kSamples).begin());
}

constexpr ScriptFunction kFunctions[] = {
    {"createRenderer", [](ScriptCall& call) { call.returnHandle(Renderer::create(call.integer(0), call.bytes(1))); }},
    {"latencyFrames", [](ScriptCall& call) { call.returnNumber(call.handle<Renderer>(0)->latencyFrames()); }},
    {"openBus", [](ScriptCall& call) { call.handle<Renderer>(0)->openBus(call.integer(1)); }},
    {"play", play},
    {"playGrowing", playGrowing},
    {"setBudget",
     [](ScriptCall& call) {
       call.handle<Renderer>(0)->setBudget({call.integer(1), call.integer(2), static_cast<float>(call.number(3))});
     }},
    {"reportLoad",
     [](ScriptCall& call) { call.handle<Renderer>(0)->reportLoad(call.doubles(1, layout::AudioLoad::size)); }},
    {"setListener", setListener},
    {"collect", [](ScriptCall& call) { call.handle<Renderer>(0)->collect(); }},
    {"renderBlock", [](ScriptCall& call) { call.handle<Renderer>(0)->renderBlock(); }},
    {"readOutput", readOutput},
    {"publish", [](ScriptCall& call) { call.handle<Voice>(0)->publish(call.doubles(1)); }},
    {"setVolume", [](ScriptCall& call) { call.handle<Voice>(0)->setVolume(call.number(1)); }},
    {"setPitch", [](ScriptCall& call) { call.handle<Voice>(0)->setPitch(call.number(1)); }},
    {"setPaused", [](ScriptCall& call) { call.handle<Voice>(0)->setPaused(call.integer(1) != 0); }},
    {"setMuted", [](ScriptCall& call) { call.handle<Voice>(0)->setMuted(call.integer(1) != 0); }},
    {"treatBus", treatBus},
    {"makeLayers", [](ScriptCall& call) { call.returnHandle(std::make_shared<Layers>(call.number(0))); }},
    {"addLayer", addLayer},
    {"fadeLayers", [](ScriptCall& call) { call.handle<Layers>(0)->aimFade(call.number(1), call.number(2)); }},
    {"playFlat", playFlat},
    {"stop", [](ScriptCall& call) { call.handle<Voice>(0)->stop(); }},
    {"setBus", [](ScriptCall& call) { call.handle<Voice>(0)->setBus(call.integer(1)); }},
    {"cutTails", [](ScriptCall& call) { call.handle<Renderer>(0)->cutTails(); }},
    {"state", [](ScriptCall& call) { call.returnNumber(static_cast<int>(call.handle<Voice>(0)->state())); }},
    {"liveClips", [](ScriptCall& call) { call.returnNumber(liveClips); }},
    {"usesAvx2", [](ScriptCall& call) { call.returnNumber(useAvx2()); }},
};

}  // namespace

std::span<const ScriptFunction> scriptFunctions() { return kFunctions; }

}  // namespace earshot
