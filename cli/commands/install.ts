import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { ensureAddon } from "../../support/build/ensure-addon.ts";
import { ADDON_PATH, EXTENSION_FILE } from "../../support/godot/addon-files.ts";
import { findExtensions } from "../../support/godot/extension-list.ts";
import { HIDING_NOTE, hidePackages } from "../../support/godot/hide-packages.ts";
import { type Installation, installAddon } from "../../support/godot/install-addon.ts";
import { projectFolder } from "../../support/godot/project-folder.ts";
import { addonDir } from "../../support/paths.ts";
import { LEAST_MINOR_VERSION } from "../../support/setup/godot.ts";
import { UserError } from "../../support/user-error.ts";
import { JSON_HELP, printJson } from "../options.ts";

/** Refuses a project in which the addon cannot work, and returns notes on one in which it may not. */
function examineProject(project: string): string[] {
  const settings = readFileSync(join(project, "project.godot"), "utf8");
  if (Number(/^config_version=(\d+)/m.exec(settings)?.[1]) < 5)
    throw new UserError(`${project} is a project of Godot 3. Earshot needs Godot 4.${LEAST_MINOR_VERSION} or later.`);
  const usual = `${ADDON_PATH}/${EXTENSION_FILE}`;
  const other = findExtensions(project).find((path) => basename(path) === EXTENSION_FILE && path !== usual);
  if (other)
    throw new UserError(`the project has Earshot at ${other}, and two would clash. Move that one to ${ADDON_PATH}.`);
  const minor = Number(/^config\/features=.*"4\.(\d+)"/m.exec(settings)?.[1]);
  return minor < LEAST_MINOR_VERSION
    ? [`The project was last saved by Godot 4.${minor}. Open it in 4.${LEAST_MINOR_VERSION} or later.`]
    : [];
}

function describe({ folder, platforms, written, removed, backup }: Installation): string[] {
  const what = `Earshot ${manifest.version} (${platforms.join(", ")})`;
  if (written.length + removed.length === 0) return [`${folder} already holds ${what}.`];
  return [
    `Installed ${what} in ${folder}.`,
    ...(removed.length > 0 ? [`Removed the older addon's ${removed.join(", ")}.`] : []),
    ...(backup ? [`Copies of what you may have edited are in ${backup.folder}: ${backup.files.join(", ")}.`] : []),
    "Open the project, or restart Godot if it is open, and turn on Project Settings > Earshot > Adopt Players.",
  ];
}

async function install(given: string, flags: { json?: boolean }): Promise<void> {
  const project = projectFolder(given);
  let notes: string[];
  try {
    notes = examineProject(project);
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(`cannot read ${project}: ${(error as Error).message}`);
  }
  await ensureAddon();
  const done = installAddon(addonDir, project);
  if (hidePackages(project)) notes.push(HIDING_NOTE);
  if (!flags.json) return console.log([...describe(done), ...notes].join("\n"));
  const { folder, platforms, previousVersion = null, written, removed, backup = null } = done;
  const versions = { version: manifest.version, previous_version: previousVersion };
  printJson({ folder, ...versions, platforms, written, removed, backup, notes });
}

export function installCommand(): Command {
  return new Command("install")
    .description("put the addon in a Godot project, or update it there; your own files in its folder are kept")
    .argument("<project>", "the folder that holds project.godot")
    .option("--json", JSON_HELP)
    .action(install);
}
