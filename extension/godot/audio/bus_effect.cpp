// Registers EarshotBusEffect and its instance class with Godot, and processes their blocks.
#include "godot/audio/bus_effect.h"

#include <algorithm>

namespace earshot::bridge {
namespace {

constexpr const char* kEffectClass = "EarshotBusEffect";
constexpr const char* kInstanceClass = "EarshotBusEffectInstance";

// The data of an effect and of its instances. With neither a mix nor an inlet it does nothing.
struct EffectData {
  std::shared_ptr<Mix> mix;
  int bus = 0;
  std::shared_ptr<Inlet> inlet;
  // An instance's speaker pair. In an effect, that of its next instance.
  int pair = 0;
};

GDExtensionObjectPtr construct(const char* base, const char* name, EffectData effectData) {
  GDExtensionObjectPtr object =
      constructExtended(StringName(base), StringName(name), new EffectData(std::move(effectData)));
  notifyPostInitialize(object);
  return object;
}

// Godot makes one instance for each speaker pair, in order.
void instantiate(GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr*, GDExtensionTypePtr result) {
  auto& effect = *static_cast<EffectData*>(instance);
  godot.ref_set_object(result, construct("AudioEffectInstance", kInstanceClass, effect));
  effect.pair = (effect.pair + 1) % speakerPairs();
  if (effect.mix) ++effect.mix->instancesMade;
}

void process(GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr* arguments, GDExtensionTypePtr) {
  const auto& effectData = *static_cast<EffectData*>(instance);
  const float* input = *static_cast<const float* const*>(arguments[0]);
  float* output = *static_cast<float* const*>(arguments[1]);
  const int64_t frames = *static_cast<const int64_t*>(arguments[2]);
  std::copy_n(input, 2 * frames, output);
  if (frames != kBlockFrames) return;
  if (effectData.inlet && effectData.pair == 0) effectData.inlet->write(input);
  if (effectData.inlet && !effectData.inlet->passesThrough()) std::fill_n(output, 2 * frames, 0.0f);
  if (!effectData.mix) return;
  const float* block = effectData.mix->pull(effectData.bus, effectData.pair);
  for (int i = 0; i < 2 * kBlockFrames; ++i) output[i] += block[i];
}

struct NativeClass {
  const char* name;
  const char* base;
  const char* virtualName;
  GDExtensionClassCallVirtual virtualFunction;
};

constexpr NativeClass kClasses[] = {{kEffectClass, "AudioEffect", "_instantiate", instantiate},
                                    {kInstanceClass, "AudioEffectInstance", "_process", process}};

}  // namespace

// After a change of device, the speaker mode is ahead of the buses until the next mix.
int speakerPairs() {
  Variant server = Variant::singleton("AudioServer");
  return static_cast<int>(server.call("get_bus_channels", {Variant::ofInt(0)}).as<int64_t>());
}

void registerBusEffect() {
  for (const NativeClass& native : kClasses) {
    GDExtensionClassCreationInfo5 creation{};
    creation.class_userdata = const_cast<NativeClass*>(&native);
    creation.create_instance_func = [](void* data, GDExtensionBool) {
      const auto& described = *static_cast<NativeClass*>(data);
      return construct(described.base, described.name, {});
    };
    creation.free_instance_func = [](void*, GDExtensionClassInstancePtr effectData) {
      delete static_cast<EffectData*>(effectData);
    };
    creation.get_virtual_func = [](void* data, GDExtensionConstStringNamePtr name, uint32_t) {
      const auto& described = *static_cast<NativeClass*>(data);
      return StringName(described.virtualName).is(name) ? described.virtualFunction : nullptr;
    };
    godot.classdb_register_extension_class5(godot.library, StringName(native.name).ptr(), StringName(native.base).ptr(),
                                            &creation);
  }
}

void unregisterBusEffect() {
  for (const NativeClass& native : kClasses) {
    godot.classdb_unregister_extension_class(godot.library, StringName(native.name).ptr());
  }
}

Variant makeBusEffect(std::shared_ptr<Mix> mix, int bus) {
  return Variant::ofObject(construct("AudioEffect", kEffectClass, {std::move(mix), bus, nullptr}));
}

Variant makeInletEffect(std::shared_ptr<Inlet> inlet) {
  return Variant::ofObject(construct("AudioEffect", kEffectClass, {nullptr, 0, std::move(inlet)}));
}

}  // namespace earshot::bridge
