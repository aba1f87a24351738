// Godot's description of itself, from which the bindings are generated.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cachedFolder } from "../../support/folders.ts";
import { cacheDir } from "../../support/paths.ts";
import { runChecked } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { ensureGodot } from "../../support/setup/godot.ts";
import { writeIfChanged } from "../../support/write-if-changed.ts";

export interface ApiEnum {
  name: string;
  values: { name: string; value: number }[];
}

export interface ApiArgument {
  name: string;
  type: string;
  default_value?: string;
}

export interface ApiMethod {
  name: string;
  hash?: number;
  is_virtual?: boolean;
  is_static?: boolean;
  is_vararg?: boolean;
  arguments?: ApiArgument[];
  /** Classes have the first, and built-in types and global functions the second. */
  return_value?: { type: string };
  return_type?: string;
  description?: string;
}

export interface ApiClass {
  name: string;
  inherits?: string;
  is_instantiable?: boolean;
  description?: string;
  methods?: ApiMethod[];
  properties?: { name: string; type: string; getter?: string; setter?: string; description?: string }[];
  signals?: { name: string; arguments?: ApiArgument[]; description?: string }[];
  enums?: ApiEnum[];
  constants?: { name: string; value: number }[];
}

export interface ApiValueType {
  name: string;
  members?: ApiArgument[];
  methods?: ApiMethod[];
  enums?: ApiEnum[];
  constants?: ApiArgument[];
  constructors: { arguments?: ApiArgument[] }[];
  operators: { name: string; right_type?: string; return_type: string }[];
  indexing_return_type?: string;
}

export interface GodotApi {
  classes: ApiClass[];
  builtin_classes: ApiValueType[];
  global_enums: ApiEnum[];
  utility_functions: ApiMethod[];
  singletons: { name: string; type: string }[];
}

export function scriptName(className: string): string {
  return className === "Object" ? "GodotObject" : className;
}

export function enumName({ name }: ApiEnum): string {
  return name.replace(".", "").replace(/^Error$/, "GodotError");
}

export function constantsOf(described: ApiClass): ApiEnum["values"] {
  return [...(described.constants ?? []), ...(described.enums ?? []).flatMap(({ values }) => values)];
}

export function readGodotApi(file: string): GodotApi {
  return JSON.parse(readFileSync(file, "utf8"));
}

export default async function dumpGodotApi(into: string): Promise<void> {
  const godot = await ensureGodot();
  const folder = await cachedFolder(join(cacheDir, "api", godot.version), async (staging) => {
    progress(`Reading the API of Godot ${godot.version}`);
    const flags = ["--headless", "--dump-gdextension-interface", "--dump-extension-api"];
    await runChecked(godot.program, [...godot.args, ...flags], { cwd: staging, env: godot.env, timeoutSeconds: 120 });
  });
  for (const name of ["extension_api.json", "gdextension_interface.h"])
    writeIfChanged(join(into, name), readFileSync(join(folder, name)));
}
