import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { root } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import { UserError } from "../../support/user-error.ts";
import { writeOutput } from "../../support/write-output.ts";

export const TYPINGS = "addons/earshot/godot.d.ts";

/** No DOM and no Node: a game has the language and Godot. */
export const GAME_CONFIG = {
  compilerOptions: {
    target: "es2023",
    lib: ["es2023"],
    types: [],
    module: "preserve",
    moduleResolution: "bundler",
    allowImportingTsExtensions: true,
    resolveJsonModule: true,
    strict: true,
    noImplicitOverride: true,
    noEmit: true,
    skipLibCheck: true,
  },
};

/** By the project's `tsconfig.json`. */
export async function checkTypes(project: string, entry: string): Promise<void> {
  if (!existsSync(join(project, TYPINGS)))
    throw new UserError(`${project} has no ${TYPINGS}. Run "earshot install" on it first, or pass --no-check.`);
  // Whatever the project's own includes, the entry point and the typings are what is checked.
  const config = join(project, ".godot", "earshot-tsconfig.json");
  const compilerOptions = { noEmit: true, skipLibCheck: true };
  const files = [entry, join(project, TYPINGS)];
  writeOutput(config, JSON.stringify({ extends: "../tsconfig.json", compilerOptions, files, include: [] }));
  const manifest = createRequire(join(root, "package.json")).resolve("typescript/package.json");
  const args = [join(dirname(manifest), "bin", "tsc"), "--project", config, "--pretty", "false"];
  const { status, output } = await run(process.execPath, args, { cwd: project });
  if (status !== 0) throw new UserError(`the game has type errors. --no-check bundles it anyway.\n${output.trimEnd()}`);
}
