// One file of JavaScript for an entry point. Node starts it in a fraction of the time that hundreds of modules take.
import { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../places.mjs";

/** They load files of their own, or export other names to a bundler. */
const UNBUNDLED = ["esbuild", "h5wasm", "wavefile"];
/** Bundled CommonJS packages need it. */
const REQUIRE =
  'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';

const stampOf = (files) => files.map((file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs).join();

function writeWhole(file, content) {
  writeFileSync(`${file}.${process.pid}.partial`, content);
  renameSync(`${file}.${process.pid}.partial`, file);
}

const bundleOf = (entry) => join(root, "build", `${entry.replaceAll("/", "-")}.mjs`);

export const inputsOf = (metafile) => Object.keys(metafile.inputs).map((input) => input.replace(/ with \{.*/, ""));

/** What went into an entry point's last bundle. */
export const bundledSources = (entry) => JSON.parse(readFileSync(`${bundleOf(entry)}.json`, "utf8")).inputs;

/** It lies as deep in the tree as places.mjs, so the root is found the same way from either. */
export async function bundled(entry) {
  const file = bundleOf(entry);
  const record = `${file}.json`;
  if (existsSync(file) && existsSync(record)) {
    const { inputs, stamp } = JSON.parse(readFileSync(record, "utf8"));
    if (stampOf(inputs) === stamp) return file;
  }
  const { build } = await import("esbuild");
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    platform: "node",
    format: "esm",
    target: "node20",
    mainFields: ["module", "main"],
    external: UNBUNDLED,
    banner: { js: REQUIRE },
    metafile: true,
    write: false,
  });
  const inputs = inputsOf(metafile);
  mkdirSync(join(root, "build"), { recursive: true });
  writeWhole(file, outputFiles[0].contents);
  writeWhole(record, JSON.stringify({ inputs, stamp: stampOf(inputs) }));
  return file;
}
