// The zip for the Asset Library, and the tarball for npm. Both hold the same addon.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync, zipSync } from "fflate";
import { ADDON_PATH, type AddonFiles } from "../../support/godot/addon-files.ts";
import { root } from "../../support/paths.ts";
import { npm } from "./npm.ts";

/** The same files then give the same zip. */
const ZIP_DATE = new Date(2000, 0, 1);

function writeTree(folder: string, files: Iterable<[string, Uint8Array]>): void {
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** `addons/` is at its top: Godot's installer strips any other first folder. */
export function writeZip(file: string, addon: AddonFiles): void {
  const entries = [...addon].map(([path, content]) => [`${ADDON_PATH}/${path}`, content]);
  writeFileSync(file, zipSync(Object.fromEntries(entries), { level: 9, mtime: ZIP_DATE }));
}

export function unzip(file: string, folder: string): void {
  writeTree(folder, Object.entries(unzipSync(readFileSync(file))));
}

/** What `npm pack` would take from the checkout, with `addon` in the place of the one built for this machine. */
export async function writeTarball(folder: string, addon: AddonFiles): Promise<void> {
  const [{ files }] = JSON.parse(await npm(root, "pack", "--dry-run", "--ignore-scripts", "--json"));
  const staging = join(folder, "tarball");
  for (const { path } of files as { path: string }[])
    if (!path.startsWith(ADDON_PATH)) cpSync(join(root, path), join(staging, path));
  writeTree(join(staging, ADDON_PATH), addon);
  await npm(staging, "pack", "--ignore-scripts", "--pack-destination", folder);
  rmSync(staging, { recursive: true });
}
