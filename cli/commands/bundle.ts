import { watch } from "node:fs";
import { Command, Option } from "commander";
import { HIDING_FILE, HIDING_NOTE } from "../../support/godot/hide-packages.ts";
import { projectFolder } from "../../support/godot/project-folder.ts";
import { progress } from "../../support/progress.ts";
import { UserError } from "../../support/user-error.ts";
import { SETTINGS } from "../../ts/shared/settings-table.ts";
import type { BundleOptions } from "../bundle/bundle.ts";
import { JSON_HELP, printJson } from "../options.ts";

type Flags = BundleOptions & { watch?: boolean; json?: boolean };

const SOURCE_FILE = /^(?!\.|node_modules).*\.([mc]?ts|json)$/;
/** The wait after a change, since an editor saves a file in several steps. Chosen by hand: less may bundle twice. */
const SETTLING_MS = 100;
const CHANGES: Record<string, string> = {
  "project.godot": `Named it in the setting ${SETTINGS.script_bundle.path}.`,
  "tsconfig.json": "Wrote tsconfig.json, for your code editor.",
  [HIDING_FILE]: HIDING_NOTE,
};

async function bundleOnce(project: string, flags: Flags): Promise<void> {
  // Loaded late, so that the other commands start without esbuild.
  const { bundleGame } = await import("../bundle/bundle.ts");
  const result = await bundleGame(project, flags);
  for (const warning of result.warnings) console.error(warning.trimEnd());
  const written = `Wrote ${result.bundle}, ${Math.ceil(result.bytes / 1000)} kB.`;
  if (flags.json) printJson(result);
  else console.log([written, ...result.changed.map((file) => CHANGES[file])].join("\n"));
}

async function bundleOnChange(project: string, flags: Flags): Promise<void> {
  const attempt = () =>
    bundleOnce(project, flags).catch((error) => {
      if (!(error instanceof UserError)) throw error;
      console.error(`earshot: ${error.message}`);
    });
  let last = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  const again = () => {
    last = last.then(attempt);
  };
  try {
    watch(project, { recursive: true }, (_, file) => {
      if (!SOURCE_FILE.test(file ?? "")) return;
      clearTimeout(timer);
      timer = setTimeout(again, SETTLING_MS);
    });
  } catch (error) {
    throw new UserError(`cannot watch ${project}: ${(error as Error).message}`);
  }
  again();
  await last;
  progress("Watching for changes");
}

export function bundleCommand(): Command {
  return new Command("bundle")
    .description("compile a game's own TypeScript for the addon to run")
    .argument("[project]", "the folder with project.godot", ".")
    .option("--entry <file.ts>", "the module that registers the classes, in the project (default: src/main.ts)")
    .option("--out <file.js>", "the bundle, in the project (default: what its setting names, else game.js)")
    .option("--no-check", "skip the type checker")
    .addOption(new Option("--watch", "bundle again whenever a source file changes").conflicts("json"))
    .option("--json", JSON_HELP)
    .action((project: string, flags: Flags) =>
      (flags.watch ? bundleOnChange : bundleOnce)(projectFolder(project), flags),
    );
}
