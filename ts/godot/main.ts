// The main thread's entry point: it registers Earshot's classes, settings and singleton.
import { checkLayoutVersion } from "../acoustics/kernels.ts";
import { attempt } from "./bridge/log.ts";
import { native, setHooks } from "./bridge/native.ts";
import type { Callable } from "./bridge/values.ts";
import { convolutionDeclaration } from "./classes/convolution.ts";
import { registerPublicClasses } from "./classes/register.ts";
import type { Earshot } from "./classes/singleton.ts";
import { singletonDeclaration } from "./classes/singleton-declaration.ts";
import { detachConvolutions, tendConvolutions } from "./convolution/upkeep.ts";
import { loadEditor, unloadEditor } from "./editor/plugin.ts";
import { endFrame, endGame, startGame } from "./game.ts";
import { endGameBundle, startGameBundle } from "./game-bundle.ts";
import { ClassDB, Engine } from "./generated/godot.ts";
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
    tendConvolutions();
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
