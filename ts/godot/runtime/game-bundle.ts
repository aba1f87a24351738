// Starts the game's own TypeScript, and reports its faults.

import { Engine, ProjectSettings, SceneTree } from "../../bindings/generated/godot.ts";
import { refuse, reportFault } from "../../bindings/log.ts";
import { native, setHooks } from "../../bindings/native.ts";
import { callStatic } from "../../bindings/static-calls.ts";
import { splitBundle } from "../../shared/bundle-format.ts";
import { SETTINGS } from "../../shared/settings-table.ts";
import { fileExists, textOfFile } from "../common/files.ts";
import { readSettings } from "../settings.ts";

const BYTES_PER_MB = 2 ** 20;

let isRunning = false;

/** Empty where the game has none. */
export function bundlePath(): string {
  const isNamed = ProjectSettings.get_setting_with_override(SETTINGS.script_bundle.path) !== "";
  return isNamed ? (callStatic("ResourceUID", "ensure_path", readSettings().script_bundle) as string) : "";
}

export function readBundle(path: string): { code: string; sourceMap: string } | { fault: string } {
  const parts = fileExists(path) ? splitBundle(textOfFile(path)) : { fault: "does not exist" };
  if (!("fault" in parts)) return parts;
  const named = `The setting ${SETTINGS.script_bundle.path} names ${path}`;
  return { fault: `${named}, which ${parts.fault}. Run "earshot bundle" in the project's folder.` };
}

/** Before any scene loads, since scenes name its classes. */
export function startGameBundle(): void {
  const path = bundlePath();
  if (!path) return;
  const bundle = readBundle(path);
  if ("fault" in bundle) {
    refuse(bundle.fault);
    return;
  }
  const { script_memory_mb: memoryMb, script_watchdog_seconds: timeoutSeconds } = readSettings();
  const { code, sourceMap } = bundle;
  const origin = { fileName: "game", prefix: "res://", readSourceMap: () => sourceMap };
  const limits = {
    memory: `The game's scripts need more than their ${memoryMb} MB (${SETTINGS.script_memory_mb.path}).`,
    time:
      `A script ran for over ${timeoutSeconds} s (${SETTINGS.script_watchdog_seconds.path}) and was broken off. ` +
      "A node's callbacks or a signal's handler that did so are not called again.",
  };
  setHooks({
    reportGameFault(kind: "error" | "memory" | "time", message: string, stack: string) {
      reportFault(origin, kind === "error" ? message : limits[kind], stack);
    },
  });
  isRunning = true;
  native.startGameRealm(code, memoryMb * BYTES_PER_MB, timeoutSeconds);
}

/** The game's engine outlives GDScript, and a lambda that is freed after that crashes Godot. */
export function endGameBundle(): void {
  if (!isRunning) return;
  const tree = Engine.get_main_loop();
  const root = SceneTree.is(tree) ? tree.get_root() : null;
  // Nodes may still call them as they leave the tree.
  if (root?.is_inside_tree()) root.connect("tree_exited", () => native.releaseGameCallables());
  else native.releaseGameCallables();
}
