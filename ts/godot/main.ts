// The main thread's entry point: it registers Earshot's classes, settings and singleton.
import { checkLayoutVersion } from "../acoustics/kernels.ts";
import { ClassDB, Engine } from "../bindings/generated/godot.ts";
import { attempt } from "../bindings/log.ts";
import { native, setHooks } from "../bindings/native.ts";
import type { Callable } from "../bindings/values.ts";
import { convolutionDeclaration } from "./classes/convolution.ts";
import { registerPublicClasses } from "./classes/register.ts";
import type { Earshot } from "./classes/singleton.ts";
import { singletonDeclaration } from "./classes/singleton-declaration.ts";
import { detachConvolutions, updateConvolutions } from "./convolution/maintenance.ts";
import { loadEditor, unloadEditor } from "./editor/plugin.ts";
import { endGameBundle, startGameBundle } from "./runtime/game-bundle.ts";
import { endFrame, endGame, startGame } from "./runtime/lifecycle.ts";
import { declareSettings } from "./settings.ts";

checkLayoutVersion(native);
declareSettings();
registerPublicClasses();

const singleton = ClassDB.instantiate(singletonDeclaration.name) as Earshot;
Engine.register_singleton(singletonDeclaration.name, singleton);

attempt(startGameBundle);

setHooks({
  startup: startGame,
  frame() {
    endFrame();
    updateConvolutions();
  },
  shutdown() {
    endGame();
    endGameBundle();
    // The singleton and the script's garbage outlive GDScript, and a lambda that is freed after that crashes Godot.
    for (const signal of Object.keys(singletonDeclaration.signals ?? {}))
      for (const { callable } of singleton.get_signal_connection_list(signal))
        singleton.disconnect(signal, callable as Callable);
    native.collectGarbage();
  },
  loadEditor: () => Engine.is_editor_hint() && loadEditor(),
  unloadEditor: () => Engine.is_editor_hint() && unloadEditor(),
  unload() {
    endGame();
    detachConvolutions(convolutionDeclaration.name);
    Engine.unregister_singleton(singletonDeclaration.name);
    native.destroy(singleton);
  },
});
