// Script functions that add and remove editor plugins, and load the in-editor help.
#include "godot/api/editor.h"

#include "godot/api/variant.h"

namespace earshot::bridge {

void installEditor(ScriptEngine& engine) {
  engine.define("addEditorPlugin", [](auto arguments) {
    godot.editor_add_plugin(StringName(arguments[0].text()).ptr());
    return Value();
  });
  engine.define("removeEditorPlugin", [](auto arguments) {
    godot.editor_remove_plugin(StringName(arguments[0].text()).ptr());
    return Value();
  });
  engine.define("addHelp", [](auto arguments) {
    // An export template lacks this one, and complains if it is asked for it.
    const auto load = reinterpret_cast<GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars>(
        godot.getProcAddress("editor_help_load_xml_from_utf8_chars"));
    if (load) load(arguments[0].text().c_str());
    return Value();
  });
}

}  // namespace earshot::bridge
