// Godot's description of itself, from which the bindings are generated.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDir } from "../paths.ts";
import { cachedFolder, progress, runChecked } from "../process.ts";
import { ensureGodot } from "../setup/godot.ts";

export interface ApiEnum {
  name: string;
  values: { name: string; value: number }[];
}

export interface ApiMethod {
  name: string;
  hash: number;
  is_virtual?: boolean;
  is_vararg: boolean;
  arguments?: { name: string; type: string; default_value?: string }[];
  return_value?: { type: string };
}

export interface ApiClass {
  name: string;
  inherits?: string;
  methods?: ApiMethod[];
  enums?: ApiEnum[];
  constants?: { name: string; value: number }[];
}

export interface GodotApi {
  classes: ApiClass[];
  builtin_classes: ApiClass[];
  global_enums: ApiEnum[];
  singletons: { name: string; type: string }[];
}

/** `folder` also holds `gdextension_interface.h`. */
export async function dumpGodotApi(): Promise<{ folder: string; api: GodotApi }> {
  const godot = await ensureGodot();
  const folder = await cachedFolder(join(cacheDir, "api", godot.version), async (staging) => {
    progress(`Reading the API of Godot ${godot.version}`);
    const flags = ["--headless", "--dump-gdextension-interface", "--dump-extension-api"];
    await runChecked(godot.program, [...godot.args, ...flags], { cwd: staging, env: godot.env, timeoutSeconds: 120 });
  });
  return { folder, api: JSON.parse(readFileSync(join(folder, "extension_api.json"), "utf8")) };
}
