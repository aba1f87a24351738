// Makes all that the demo's project needs and git does not hold.

import { join } from "node:path";
import { bundleGame } from "../../cli/bundle/bundle.ts";
import { ensureAddon } from "../../support/build/ensure-addon.ts";
import { installAddon } from "../../support/godot/install-addon.ts";
import { importProject } from "../../support/godot/run.ts";
import { addonDir, root } from "../../support/paths.ts";
import { failureWith } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { makeSounds } from "./make-sounds.ts";

export const demoDir = join(root, "project");

export async function prepareDemo(): Promise<void> {
  // First, so that a misnamed file is told of before minutes of compiling.
  await makeSounds(demoDir);
  await ensureAddon();
  const { backup } = installAddon(addonDir, demoDir);
  if (backup) progress(`Your changes to the demo's copy of the addon are kept in ${backup.folder}`);
  progress("Bundling the demo");
  for (const warning of (await bundleGame(demoDir)).warnings) console.error(warning.trimEnd());
  progress("Importing the demo");
  const { status, output } = await importProject(demoDir);
  if (status !== 0) throw failureWith("Godot could not import the demo", output);
}
