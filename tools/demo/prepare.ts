// Makes all that the demo's project needs and git does not hold.
import { join } from "node:path";
import { bundleGame } from "../../analysis/bundle/bundle.ts";
import { runGodot } from "../godot-run.ts";
import { installAddon } from "../install/install-addon.ts";
import { ensureAddon } from "../install/ready-addon.ts";
import { addonDir, root } from "../paths.ts";
import { progress } from "../process.ts";
import { UserError } from "../user-error.ts";
import { makeSounds } from "./make-sounds.ts";

export const demoDir = join(root, "project");
const IMPORT_SECONDS = 600;

export async function prepareDemo(project = demoDir): Promise<void> {
  // First, so that a misnamed file is told of before minutes of compiling.
  await makeSounds(project);
  await ensureAddon();
  const { backup } = installAddon(addonDir, project);
  if (backup) progress(`Your changes to the demo's copy of the addon are kept in ${backup.folder}`);
  progress("Bundling the demo");
  for (const warning of (await bundleGame(project)).warnings) console.error(warning.trimEnd());
  progress("Importing the demo");
  const { status, output } = await runGodot({
    project,
    args: ["--import"],
    window: false,
    timeoutSeconds: IMPORT_SECONDS,
    isImport: true,
  });
  if (status !== 0) throw new UserError(`Godot could not import the demo. Its last output:\n${output.slice(-6000)}`);
}
