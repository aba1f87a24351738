// Registers the convolution's instance class with Godot, and finds the Effect of each EarshotConvolution.
#include "godot/audio/convolution_effect.h"

#include <map>
#include <mutex>

#include "bindings/dsp/convolution_functions.h"
#include "dsp/convolution/effect.h"
#include "godot/audio/bus_effect.h"
#include "godot/script/script_method.h"
#include "godot/values/marshal.h"

namespace earshot::bridge {
namespace {

using convolution::Effect;
using convolution::EffectInstance;

constexpr const char* kEffectClass = "EarshotConvolution";
constexpr const char* kInstanceClass = "EarshotConvolutionInstance";

// Godot asks for it on the audio thread, where making a name would lock and allocate.
StringName processName;

// The script and the instances hold it, and either may ask first.
std::shared_ptr<Effect> effectOf(GDObjectInstanceID id) {
  static std::mutex mutex;
  static std::map<GDObjectInstanceID, std::weak_ptr<Effect>> effects;
  const std::lock_guard lock(mutex);
  if (auto known = effects[id].lock()) return known;
  std::erase_if(effects, [](const auto& entry) { return entry.second.expired(); });
  // Not make_shared, whose memory would last as long as the entry.
  const std::shared_ptr<Effect> effect(new Effect);
  effects[id] = effect;
  return effect;
}

GDExtensionObjectPtr constructInstance(std::shared_ptr<Effect> effect, int pair) {
  GDExtensionObjectPtr object = constructExtended(StringName("AudioEffectInstance"), StringName(kInstanceClass),
                                                  new EffectInstance(std::move(effect), pair));
  notifyPostInitialize(object);
  return object;
}

void instantiate(GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr*, GDExtensionTypePtr result) {
  const std::shared_ptr<Effect> effect = effectOf(static_cast<ScriptInstance*>(instance)->id);
  godot.ref_set_object(result, constructInstance(effect, effect->nextPair(speakerPairs())));
}

void process(GDExtensionClassInstancePtr effectInstance, const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr) {
  const float* input = *static_cast<const float* const*>(arguments[0]);
  float* output = *static_cast<float* const*>(arguments[1]);
  const int64_t frames = *static_cast<const int64_t*>(arguments[2]);
  if (frames == kBlockFrames) return static_cast<EffectInstance*>(effectInstance)->process(input, output);
  std::copy_n(input, 2 * frames, output);
}

}  // namespace

// It leaves `_process_silence` false: Godot does not clear an idle bus, so the effect would hear its own output.
void registerConvolutionInstance() {
  processName = StringName("_process");
  GDExtensionClassCreationInfo5 creation{};
  creation.create_instance_func = [](void*, GDExtensionBool) {
    return constructInstance(std::make_shared<Effect>(), 0);
  };
  creation.free_instance_func = [](void*, GDExtensionClassInstancePtr effectInstance) {
    delete static_cast<EffectInstance*>(effectInstance);
  };
  creation.get_virtual_func = [](void*, GDExtensionConstStringNamePtr name, uint32_t) {
    return processName.is(name) ? process : nullptr;
  };
  godot.classdb_register_extension_class5(godot.library, StringName(kInstanceClass).ptr(),
                                          StringName("AudioEffectInstance").ptr(), &creation);
}

void unregisterConvolutionInstance() {
  godot.classdb_unregister_extension_class(godot.library, StringName(kInstanceClass).ptr());
  processName = {};
}

void installConvolution(ScriptEngine& engine) {
  engine.define(convolution::functions());
  engine.define("convolutionOf", [&engine](std::span<const Value> arguments) {
    return engine.wrapHandle(effectOf(toVariant(arguments[0]).objectId()));
  });
}

void overrideNatively(const StringName& className, GDExtensionClassCreationInfo5& creation) {
  if (!StringName(kEffectClass).is(className.ptr())) return;
  creation.get_virtual_call_data_func = nullptr;
  creation.call_virtual_with_data_func = nullptr;
  creation.get_virtual_func = [](void*, GDExtensionConstStringNamePtr name, uint32_t) {
    return StringName("_instantiate").is(name) ? instantiate : nullptr;
  };
}

}  // namespace earshot::bridge
