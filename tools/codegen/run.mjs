// How CMake runs a generator: `node run.mjs SCRIPT STAMP ARGUMENTS…`. The script's default export takes the arguments,
// and returns the files that it read. Those and its own sources are listed in STAMP, and as a depfile in STAMP.d.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { bundledSources } from "../../support/launch/bundled.mjs";
import { launch } from "../../support/launch/launch.mjs";
import { root } from "../../support/places.mjs";

const [script, stamp, ...args] = process.argv.slice(2);
const escaped = (path) => path.replace(/[ #]/g, "\\$&").replaceAll("$", "$$$$");

async function generate(module) {
  const read = [...((await module.default(...args)) ?? []), ...bundledSources(script), "package-lock.json"];
  const inputs = [...new Set(read.map((file) => resolve(root, file)))].filter((file) => existsSync(file));
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(`${stamp}.d`, `${escaped(stamp)}: ${inputs.map(escaped).join(" \\\n  ")}\n`);
  writeFileSync(stamp, `${inputs.join("\n")}\n`);
}

await launch(script, { bundles: true, use: generate });
