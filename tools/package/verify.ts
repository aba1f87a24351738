// Uses a finished release as its users will, as far as this system can.

import { chmodSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { inScratchFolder } from "../../support/folders.ts";
import { ADDON_PATH, addonFiles } from "../../support/godot/addon-files.ts";
import { HOST, LIBRARIES, type Platform } from "../../support/platforms.ts";
import { runChecked } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import { UserError } from "../../support/user-error.ts";
import { unzip } from "./archives.ts";
import { copyGame, hearGame } from "./hear.ts";
import { SELF_TEST_FOLDER, SELF_TESTS, TARBALL_FILE, ZIP_FILE } from "./layout.ts";
import { npm } from "./npm.ts";
import { natively, onOldestGlibc, runSelfTest, underWine } from "./run-self-test.ts";
import { OLDEST_GLIBC } from "./targets.ts";

async function runSelfTests(release: string, addon: string): Promise<void> {
  const program = (platform: Platform) => join(release, SELF_TEST_FOLDER, SELF_TESTS[platform]);
  const library = (platform: Platform) => join(addon, "bin", LIBRARIES[platform]);
  // A download loses its mode.
  chmodSync(program(HOST), 0o755);
  await runSelfTest(`on ${HOST}`, natively(program(HOST)), library(HOST));
  if (HOST !== "linux") return;
  const old = await onOldestGlibc(program("linux"));
  if (old) await runSelfTest(`on glibc ${OLDEST_GLIBC}`, old, library("linux"));
  else progress(`Not run on glibc ${OLDEST_GLIBC}: fetching that takes micromamba`);
  await runSelfTest("for Windows, under Wine", await underWine(program("windows")), library("windows"));
}

async function installFromTarball(release: string, scratch: string): Promise<string> {
  const [folder, project] = [join(scratch, "npm"), join(scratch, "installed")];
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  await npm(folder, "install", "--no-audit", "--no-fund", "--prefer-offline", join(release, TARBALL_FILE));
  copyGame(project);
  const command = join(folder, "node_modules", manifest.name, manifest.bin.earshot);
  await runChecked(process.execPath, [command, "install", project], { env: { EARSHOT_CACHE: join(scratch, "cache") } });
  return project;
}

export async function verifyRelease(release: string): Promise<void> {
  for (const file of [ZIP_FILE, TARBALL_FILE, SELF_TEST_FOLDER].map((name) => join(release, name)))
    if (!existsSync(file)) throw new UserError(`${file} is missing. "npm run package" writes it.`);
  await inScratchFolder("release", async (scratch) => {
    const project = join(scratch, "unzipped");
    copyGame(project);
    unzip(join(release, ZIP_FILE), project);
    await runSelfTests(release, join(project, ADDON_PATH));
    const installed = await installFromTarball(release, scratch);
    if (!isDeepStrictEqual(addonFiles(join(installed, ADDON_PATH)), addonFiles(join(project, ADDON_PATH))))
      throw new UserError("the tarball installs another addon than the zip holds.");
    progress("The tarball installs the same addon as the zip holds");
    progress(`The zip's library in Godot: ${await hearGame(project)}`);
  });
}
