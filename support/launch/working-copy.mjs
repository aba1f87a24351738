// An installed package may be read-only, and the command builds beside its sources. So it runs from a copy in the cache.
import { createHash } from "node:crypto";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { cacheDir, root } from "../places.mjs";

const digest = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);

function packagedFiles(folder = "") {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => name !== "node_modules")
    .flatMap((entry) => (entry.isDirectory() ? packagedFiles(join(folder, entry.name)) : [join(folder, entry.name)]));
}

/** Wherever the package manager put each: nested, hoisted or in a store. */
function dependencies() {
  const { resolve } = createRequire(join(root, "package.json"));
  return Object.keys(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).dependencies).map((name) => {
    const folder = resolve
      .paths(name)
      .map((parent) => join(parent, name))
      .find(existsSync);
    if (!folder) throw new Error(`the package ${name} is missing. Install godot-earshot again`);
    return [name, realpathSync(folder)];
  });
}

function fill(folder, files, links) {
  const place = (path) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    return join(folder, path);
  };
  for (const file of files) {
    copyFileSync(join(root, file), place(file));
    chmodSync(join(folder, file), 0o644);
  }
  for (const [name, target] of links) symlinkSync(target, place(join("node_modules", name)), "junction");
}

/** Returns the copy's root. Each place of installation has one, which a new version replaces. */
export function workingCopy() {
  const [files, links] = [packagedFiles(), dependencies()];
  const stamps = files.map((file) => statSync(join(root, file))).map(({ size, ctimeMs }) => [size, ctimeMs]);
  const parent = join(cacheDir, "installed", digest(root));
  const copy = join(parent, digest([files, stamps, links]));
  if (existsSync(copy)) return copy;
  mkdirSync(parent, { recursive: true });
  for (const name of readdirSync(parent).filter((name) => !name.startsWith(basename(copy))))
    rmSync(join(parent, name), { recursive: true, force: true });
  const staging = mkdtempSync(`${copy}.partial-`);
  try {
    fill(staging, files, links);
    renameSync(staging, copy);
  } catch (error) {
    // Another run may have been quicker.
    if (!existsSync(copy)) throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return copy;
}
