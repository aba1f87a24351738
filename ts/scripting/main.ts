// The entry point of a game's script engine. The game's bundle is run after it.

import { BUILTIN_TYPES } from "../bindings/generated/enums.ts";
import { setHooks } from "../bindings/native.ts";
import { GODOT_MODULE } from "../shared/bundle-format.ts";
import { classNamed } from "./engine-classes.ts";
import { refuseResult } from "./faults.ts";
import { godotModule } from "./godot-module.ts";
import { endLoading } from "./loading.ts";
import { warnOfUnknownClasses } from "./register.ts";
import { gameConsole } from "./utilities.ts";
import { valueClassNamed } from "./value-classes.ts";

function moduleNamed(name: string): object {
  if (name !== GODOT_MODULE) throw new Error(`There is no module "${name}". A game has only "${GODOT_MODULE}".`);
  return godotModule;
}

Object.assign(globalThis, { console: gameConsole });

setHooks({
  prototypeOf: (className: string) => classNamed(className).prototype,
  prototypeOfValue: (type: number) => valueClassNamed(BUILTIN_TYPES[type]).prototype,
  refuseResult,
  runBundle(bundle: (require: typeof moduleNamed, module: object, exports: object) => void) {
    const exports = {};
    try {
      bundle(moduleNamed, { exports }, exports);
      warnOfUnknownClasses();
    } finally {
      endLoading();
    }
  },
});
