// A machine that is not Debian: no apt, and each native library in a folder laid out as its makers' archive is.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { buildTargets, presetFolder } from "../../support/build/cmake.ts";
import { fetchPackages } from "../../support/setup/debian.ts";
import { ensureGodot } from "../../support/setup/godot.ts";
import { folderVariable, NATIVE_LIBRARIES, packageSetOf } from "../../support/setup/libraries.ts";
import { USED_LIBRARIES_FILE, type UsedLibrary } from "../../tools/codegen/licences.ts";

const PACKAGE_TOOLS = /^(apt|dpkg|micromamba)/;

export function usedLibraries(built: string): UsedLibrary[] {
  return JSON.parse(readFileSync(join(built, "dependencies", USED_LIBRARIES_FILE), "utf8"));
}

/** Returns the variables that name the copies. */
export async function copyLibraries(into: string): Promise<Record<string, string>> {
  await buildTargets(["layouts"]);
  const used = usedLibraries(presetFolder());
  const variables: Record<string, string> = {};
  for (const [name, { title, foundIn, marker, licenceFiles = [] }] of Object.entries(NATIVE_LIBRARIES)) {
    const from = process.env[folderVariable(name)] || (await fetchPackages(packageSetOf(name)));
    const place = foundIn.find((place) => existsSync(join(from, place, marker))) ?? "";
    const folder = join(into, name);
    cpSync(join(from, place), join(folder, foundIn[0]), { recursive: true });
    for (const file of licenceFiles) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), used.find((library) => library.name === title)?.text ?? "");
    }
    variables[folderVariable(name)] = folder;
  }
  return variables;
}

/** Returns a PATH with all that this one has, but for the tools that fetch packages. */
export function pathWithoutApt(folder: string): string {
  const originals = (process.env.PATH ?? "").split(delimiter).filter((from) => existsSync(from));
  const copies = originals.map((from, index) => {
    const copy = join(folder, `${index}`);
    mkdirSync(copy, { recursive: true });
    for (const name of readdirSync(from))
      if (!PACKAGE_TOOLS.test(name)) symlinkSync(join(from, name), join(copy, name));
    return copy;
  });
  return copies.join(delimiter);
}

/** Returns the environment of such a machine, which has a Godot. */
export async function machineWithoutDebian(folder: string): Promise<Record<string, string>> {
  const PATH = pathWithoutApt(join(folder, "bin"));
  const { program, args, env } = await ensureGodot();
  const GODOT = join(folder, "godot");
  const words = [program, ...args].map((word) => `'${word.replaceAll("'", "'\\''")}'`);
  writeFileSync(GODOT, `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 });
  return { ...env, PATH, GODOT, ...(await copyLibraries(folder)) };
}
