// The main thread's entry point: it registers Earshot's classes, settings and singleton.
import "./bridge/log.ts";
import { checkLayoutVersion } from "../acoustics/kernels.ts";
import { native, setHooks } from "./bridge/native.ts";
import { registerClass } from "./bridge/script-class.ts";
import type { Callable } from "./bridge/values.ts";
import { EarshotAmbience } from "./classes/ambience.ts";
import { ambienceDeclaration } from "./classes/ambience-declaration.ts";
import { registerBankClasses } from "./classes/bank.ts";
import { convolutionDeclaration, EarshotConvolution } from "./classes/convolution.ts";
import { EarshotFootsteps3D, footstepsDeclaration } from "./classes/footsteps.ts";
import { EarshotHrtf, hrtfDeclaration } from "./classes/hrtf.ts";
import { EarshotMaterial, materialDeclaration } from "./classes/material.ts";
import { EarshotPlayer3D } from "./classes/player.ts";
import { playerDeclaration } from "./classes/player-declaration.ts";
import { EarshotPortal3D, EarshotRoom3D, portalDeclaration, roomDeclaration } from "./classes/rooms.ts";
import { Earshot } from "./classes/singleton.ts";
import { singletonDeclaration } from "./classes/singleton-declaration.ts";
import { EarshotVolumeOptions, volumeOptionsDeclaration } from "./classes/volume-options.ts";
import { EarshotVoxels3D } from "./classes/voxels.ts";
import { voxelsDeclaration } from "./classes/voxels-declaration.ts";
import { detachConvolutions, tendConvolutions } from "./convolution/upkeep.ts";
import { loadEditor, unloadEditor } from "./editor/plugin.ts";
import { endFrame, endGame, startGame } from "./game.ts";
import { ClassDB, Engine } from "./generated/godot.ts";
import { declareSettings } from "./settings.ts";

checkLayoutVersion(native);
declareSettings();
registerClass(EarshotMaterial, materialDeclaration);
registerClass(EarshotHrtf, hrtfDeclaration);
registerClass(EarshotPlayer3D, playerDeclaration);
registerClass(EarshotAmbience, ambienceDeclaration);
registerClass(EarshotVoxels3D, voxelsDeclaration);
registerClass(EarshotRoom3D, roomDeclaration);
registerClass(EarshotPortal3D, portalDeclaration);
registerBankClasses();
registerClass(EarshotFootsteps3D, footstepsDeclaration);
registerClass(EarshotVolumeOptions, volumeOptionsDeclaration);
registerClass(EarshotConvolution, convolutionDeclaration);
registerClass(Earshot, singletonDeclaration);

const singleton = ClassDB.instantiate(singletonDeclaration.name) as Earshot;
Engine.register_singleton(singletonDeclaration.name, singleton);

setHooks({
  startup: startGame,
  frame() {
    endFrame();
    tendConvolutions();
  },
  shutdown() {
    endGame();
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
