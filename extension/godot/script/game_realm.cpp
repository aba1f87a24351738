// Starts a game's script engine in its sandbox, and reports its faults through the addon.
#include "godot/script/game_realm.h"

#include "godot/embedded.h"
#include "godot/script/script_classes.h"
#include "godot/values/objects.h"
#include "godot/values/values.h"

namespace earshot::bridge {
namespace {

// The addon has the source map, and memory to spare.
void report(const Sandbox::Fault& fault) {
  Realm::enter(Owner::addon, [&] {
    ScriptEngine& engine = Realm::get().engine;
    JSContext* context = engine.context();
    engine.callHook("reportGameFault",
                    {newText(context, fault.kind), newText(context, fault.message), newText(context, fault.stack)});
  });
}

void start(const std::string& code, size_t memoryBytes, double timeLimitSeconds) {
  Realm::create(Owner::game);
  const bool isReady = Realm::enter(Owner::game, [&] {
    Realm& realm = Realm::get();
    installObjects(realm);
    installValues(realm);
    installScriptClasses(realm.engine);
    realm.engine.evaluate("runtime.js", embedded::gameCode());
    realm.engine.hideGlobals();
    realm.sandbox = std::make_unique<Sandbox>(realm.engine, memoryBytes, timeLimitSeconds, report);
  });
  if (!isReady) return;
  Realm::enter(Owner::game, [&] {
    ScriptEngine& engine = Realm::get().engine;
    engine.callHook("runBundle", {engine.evaluate("game.js", code)});
  });
}

}  // namespace

void installGameRealm(ScriptEngine& addon) {
  addon.define("startGameRealm", [](auto arguments) {
    start(arguments[0].text(), static_cast<size_t>(arguments[1].number()), arguments[2].number());
    return Value();
  });
  addon.define("releaseGameCallables", [](auto) {
    Realm::enter(Owner::game, [] {
      for (Variant* callable : Realm::get().callables)
        Realm::releaseLater(std::exchange(*callable, Variant::empty(GDEXTENSION_VARIANT_TYPE_CALLABLE)));
    });
    return Value();
  });
}

}  // namespace earshot::bridge
