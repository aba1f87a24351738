// The main thread's entry point: it registers Earshot's classes, settings and singleton.
import "./bridge/log.ts";
import { checkLayoutVersion } from "../acoustics/kernels.ts";
import { native, setHooks } from "./bridge/native.ts";
import { registerClass } from "./bridge/script-class.ts";
import { EarshotMaterial, materialDeclaration } from "./classes/material.ts";
import { EarshotPlayer3D } from "./classes/player.ts";
import { playerDeclaration } from "./classes/player-declaration.ts";
import { EarshotPortal3D, EarshotRoom3D, portalDeclaration, roomDeclaration } from "./classes/rooms.ts";
import { Earshot, singletonDeclaration } from "./classes/singleton.ts";
import { ClassDB, Engine } from "./generated/godot.ts";
import { closeRuntime, runningRuntime } from "./runtime.ts";
import { declareSettings } from "./settings.ts";

checkLayoutVersion(native);
declareSettings();
registerClass(EarshotMaterial, materialDeclaration);
registerClass(EarshotPlayer3D, playerDeclaration);
registerClass(EarshotRoom3D, roomDeclaration);
registerClass(EarshotPortal3D, portalDeclaration);
registerClass(Earshot, singletonDeclaration);

const singleton = ClassDB.instantiate(singletonDeclaration.name) as Earshot;
Engine.register_singleton(singletonDeclaration.name, singleton);

setHooks({
  frame: () => runningRuntime()?.endFrame(),
  shutdown: closeRuntime,
  unload() {
    closeRuntime();
    Engine.unregister_singleton(singletonDeclaration.name);
    native.destroy(singleton);
  },
});
