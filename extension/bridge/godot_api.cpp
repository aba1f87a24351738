#include "bridge/godot_api.h"

namespace earshot::bridge {

GodotApi godot;

bool loadGodotApi(GDExtensionInterfaceGetProcAddress getProcAddress, GDExtensionClassLibraryPtr library) {
  godot.library = library;
  godot.getProcAddress = getProcAddress;
  bool complete = true;
#define EARSHOT_LOAD(name, type)                                                    \
  godot.name = reinterpret_cast<GDExtensionInterface##type>(getProcAddress(#name)); \
  complete = complete && godot.name;
  EARSHOT_GODOT_FUNCTIONS(EARSHOT_LOAD)
#undef EARSHOT_LOAD
  return complete;
}

void logError(const std::string& message) {
  godot.print_error(("Earshot: " + message).c_str(), "bridge", "earshot.gdextension", 0, true);
}

}  // namespace earshot::bridge
