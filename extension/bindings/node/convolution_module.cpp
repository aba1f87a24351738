// The convolution's script functions, and more with which tests stand in for Godot's mixer.
#include <optional>

#include "bindings/dsp/convolution_functions.h"
#include "bindings/node/module.h"
#include "dsp/convolution/effect.h"

namespace earshot {
namespace {

using convolution::Effect;

// A script cannot free a handle when it likes, so this holds the effect instance for it.
struct InstanceHandle final : Shared {
  std::optional<convolution::EffectInstance> effectInstance;
};

void openInstance(ScriptCall& call) {
  const auto effect = call.handle<Effect>(0);
  const auto instance = std::make_shared<InstanceHandle>();
  instance->effectInstance.emplace(effect, effect->nextPair(call.integer(1)));
  call.returnHandle(instance);
}

void processBlock(ScriptCall& call) {
  constexpr int kSamples = convolution::kChannels * kBlockFrames;
  call.handle<InstanceHandle>(0)->effectInstance.value().process(call.floats(1, kSamples).data(),
                                                                 call.floats(2, kSamples).data());
}

constexpr ScriptFunction kFunctions[] = {
    {"createConvolution", [](ScriptCall& call) { call.returnHandle(std::make_shared<Effect>()); }},
    {"openInstance", openInstance},
    {"closeInstance", [](ScriptCall& call) { call.handle<InstanceHandle>(0)->effectInstance.reset(); }},
    {"processBlock", processBlock},
};

}  // namespace

std::span<const ScriptFunction> scriptFunctions() {
  static const std::vector<ScriptFunction> all = joined(convolution::functions(), kFunctions);
  return all;
}

}  // namespace earshot
