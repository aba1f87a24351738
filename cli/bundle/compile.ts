// Compiles a game's TypeScript into the one file that the addon runs.
import { isBuiltin } from "node:module";
import { type BuildFailure, type BuildOptions, build, formatMessages, type Plugin } from "esbuild";
import { UserError } from "../../support/user-error.ts";
import { BUNDLE_CLOSING, BUNDLE_OPENING, GODOT_MODULE, joinBundle } from "../../ts/shared/bundle-format.ts";

export interface Compiled {
  text: string;
  /** Relative to the project. */
  sources: string[];
  warnings: string[];
}

const refuseNodeModules: Plugin = {
  name: "earshot",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, resolveDir, kind, pluginData }) => {
      if (pluginData || !isBuiltin(path)) return undefined;
      // A package may have the name of one of Node's modules.
      const found = await bundler.resolve(path, { resolveDir, kind, pluginData: true });
      const text = `"${path}" is a module of Node's, and a game runs without Node. Use Godot's own, such as FileAccess.`;
      return found.errors.length > 0 ? { errors: [{ text }] } : found;
    });
  },
};

const OPTIONS = {
  outfile: "game.js",
  bundle: true,
  format: "cjs",
  platform: "neutral",
  mainFields: ["module", "main"],
  target: "es2023",
  external: [GODOT_MODULE],
  // Classes are registered by their names, which bundling would change where two clash.
  keepNames: true,
  banner: { js: BUNDLE_OPENING },
  footer: { js: BUNDLE_CLOSING },
  sourcemap: "external",
  sourcesContent: false,
  plugins: [refuseNodeModules],
  logLevel: "silent",
  metafile: true,
  write: false,
} satisfies BuildOptions;

export async function compileGame(project: string, entry: string): Promise<Compiled> {
  try {
    const { outputFiles, metafile, warnings } = await build({
      ...OPTIONS,
      absWorkingDir: project,
      entryPoints: [entry],
    });
    const textOf = (ending: string) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
    return {
      text: joinBundle(textOf(".js"), textOf(".map")),
      sources: Object.keys(metafile.inputs),
      warnings: await formatMessages(warnings, { kind: "warning" }),
    };
  } catch (error) {
    const { errors } = error as BuildFailure;
    if (!errors) throw error;
    throw new UserError(
      `the game does not compile.\n${(await formatMessages(errors, { kind: "error" })).join("").trimEnd()}`,
    );
  }
}
