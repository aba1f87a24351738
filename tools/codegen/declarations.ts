// The declarations of Earshot's public classes, read without Godot. The bindings must have been generated.
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { inputsOf } from "../../support/launch/bundled.mjs";
import { root } from "../../support/paths.ts";
import type { ClassDeclaration } from "../../ts/bindings/declaration.ts";
import type { ClassInfo } from "../../ts/bindings/native.ts";

export interface DeclaredClass {
  declaration: ClassDeclaration<Record<string, unknown>>;
  base: string;
  /** What a property of a new instance holds. */
  defaultOf(property: string): unknown;
}

const ENTRY = `import { registered } from "./ts/bindings/script-class.ts";
import { registerPublicClasses } from "./ts/godot/classes/register.ts";
registerPublicClasses();
globalThis.registered = registered;`;

/** The files that are read are added to `inputs`. */
export async function readDeclarations(inputs: string[] = []): Promise<DeclaredClass[]> {
  const { outputFiles, metafile } = await build({
    stdin: { contents: ENTRY, resolveDir: root },
    bundle: true,
    platform: "neutral",
    mainFields: ["module", "main"],
    format: "iife",
    metafile: true,
    write: false,
  });
  inputs.push(...inputsOf(metafile));
  const infos = new Map<string, ClassInfo>();
  const nothing = () => undefined;
  const answers: Record<string | symbol, unknown> = {
    registerClass: (info: ClassInfo) => infos.set(info.name, info),
    method: () => nothing,
    singleton: () => new Proxy({}, { get: () => nothing }),
    typed: (value: unknown) => value,
  };
  const globals = { native: new Proxy({}, { get: (_, name) => answers[name] ?? nothing }), registered: [] };
  runInNewContext(outputFiles[0].text, globals);
  return (globals.registered as DeclaredClass[])
    .filter(({ declaration }) => !declaration.isInternal)
    .map(({ declaration, base }) => ({
      declaration,
      base,
      defaultOf(property) {
        const { prototype, construct } = infos.get(declaration.name) as ClassInfo;
        const self = Object.create(prototype);
        construct(self, false);
        return self[property];
      },
    }));
}
