// Looks up Godot's C functions when the library loads.
#include "godot/api/godot_api.h"

namespace earshot::bridge {

GodotApi godot;

bool loadGodotApi(GDExtensionInterfaceGetProcAddress getProcAddress, GDExtensionClassLibraryPtr library) {
  godot.library = library;
  godot.getProcAddress = getProcAddress;
  bool complete = true;
  const auto find = [&](const char* name) {
    const GDExtensionInterfaceFunctionPtr function = getProcAddress(name);
    complete = complete && function;
    return function;
  };
#define EARSHOT_LOAD(name, type) godot.name = {reinterpret_cast<GDExtensionInterface##type>(find(#name))};
  EARSHOT_GODOT_FUNCTIONS(EARSHOT_LOAD)
  EARSHOT_GODOT_DATA_FUNCTIONS(EARSHOT_LOAD)
#undef EARSHOT_LOAD
  for (int type = GDEXTENSION_VARIANT_TYPE_BOOL; complete && type < GDEXTENSION_VARIANT_TYPE_VARIANT_MAX; ++type) {
    godot.variantFrom[type] = godot.get_variant_from_type_constructor(static_cast<GDExtensionVariantType>(type));
    godot.variantTo[type] = godot.get_variant_to_type_constructor(static_cast<GDExtensionVariantType>(type));
  }
  return complete;
}

void logError(const std::string& message) {
  godot.print_error(("Earshot: " + message).c_str(), "bridge", "earshot.gdextension", 0, true);
}

}  // namespace earshot::bridge
