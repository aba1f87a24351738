// The renderer's script functions, and more with which tests step it with no device.
#include <algorithm>

#include "bindings/dsp/renderer_functions.h"
#include "bindings/node/module.h"
#include "core/isa.h"
#include "dsp/voice/layers.h"

namespace earshot {
namespace {

using dsp::Layers;
using dsp::Renderer;
using dsp::rendererOf;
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
  call.returnHandle(rendererOf(call).play({.sound = std::make_unique<Clip>(call.floats(1)),
                                           .tapTable = call.doubles(2),
                                           .bus = call.integer(3),
                                           .volume = static_cast<float>(call.number(4)),
                                           .maxDelaySeconds = call.number(5)}));
}

void playGrowing(ScriptCall& call) {
  call.returnHandle(rendererOf(call).play({.sound = std::make_unique<Clip>(call.floats(1)),
                                           .tapTable = call.doubles(2),
                                           .maxDelaySeconds = call.number(3),
                                           .grownDelaySeconds = call.number(4)}));
}

void addLayer(ScriptCall& call) {
  call.handle<Layers>(0)->add(std::make_unique<Clip>(call.floats(1)), call.number(2), call.number(3), 1);
}

void playFlat(ScriptCall& call) {
  call.returnHandle(rendererOf(call).play(
      {.sound = Layers::soundOf(call.handle<Layers>(1)), .tapTable = call.doubles(2), .isFlat = true}));
}

void readOutput(ScriptCall& call) {
  constexpr int kSamples = 2 * kBlockFrames;
  std::copy_n(rendererOf(call).output(call.integer(1), call.integer(3)), kSamples, call.floats(2, kSamples).begin());
}

constexpr ScriptFunction kFunctions[] = {
    {"createRenderer",
     [](ScriptCall& call) {
       call.returnHandle(std::make_shared<dsp::RendererHandle>(Renderer::create(call.integer(0), call.bytes(1))));
     }},
    {"latencyFrames", [](ScriptCall& call) { call.returnNumber(rendererOf(call).latencyFrames()); }},
    {"openBus", [](ScriptCall& call) { rendererOf(call).openBus(call.integer(1)); }},
    {"play", play},
    {"playGrowing", playGrowing},
    {"renderBlock", [](ScriptCall& call) { rendererOf(call).renderBlock(); }},
    {"readOutput", readOutput},
    {"makeLayers", [](ScriptCall& call) { call.returnHandle(std::make_shared<Layers>(call.number(0))); }},
    {"addLayer", addLayer},
    {"playFlat", playFlat},
    {"liveClips", [](ScriptCall& call) { call.returnNumber(liveClips); }},
    {"instructionSet", [](ScriptCall& call) { call.returnNumber(static_cast<int>(instructionSet())); }},
};

}  // namespace

std::span<const ScriptFunction> scriptFunctions() {
  static const std::vector<ScriptFunction> all = joined(dsp::functions(), kFunctions);
  return all;
}

}  // namespace earshot
