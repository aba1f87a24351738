// Everything that CI checks: lint, types, and the tests under Node and in real Godot. Arguments go to vitest.
// With --quick it leaves out the slow linters, and runs only QUICK_TESTS.

import { join } from "node:path";
import { buildPrograms, buildTargets } from "../support/build/cmake.ts";
import { root } from "../support/paths.ts";
import { run } from "../support/process.ts";
import { progress } from "../support/progress.ts";
import { ensurePrograms } from "../support/setup/system-packages.ts";
import { checkGdScript } from "./check-gdscript.ts";

/** Something of every part, in about two minutes on two cores. */
const QUICK_TESTS = [
  "tests/acoustics",
  "tests/geometry",
  "tests/events",
  "tests/dsp/voice",
  "tests/dsp/mixer",
  "tests/analysis/signal",
  "tests/analysis/scenario",
  "tests/godot/bindings",
  "tests/godot/adoption/adoption",
  "tests/godot/playback/player",
  "tests/manual/links",
];
/** These need the wave solver, which takes minutes. */
const SLOW_TESTS = "tests/acoustics/diffraction/{accuracy,tessellation,walks}.test.ts";

const isQuick = process.argv.includes("--quick");
const chosenTests = process.argv.slice(2).filter((arg) => arg !== "--quick");

async function passes(program: string, args: string[]): Promise<boolean> {
  return (await run(program, args, { cwd: root, inherit: true })).status === 0;
}

await ensurePrograms(...buildPrograms(), "Xvfb", "clang-format-19", "cppcheck", "lame", "oggenc", "patchelf");
// Built here with every core, or vitest's workers would wait for each other.
await buildTargets(["addon", "rays.node", "dsp.node", "convolution.node"]);

const results: Record<string, boolean> = {};
if (chosenTests.length === 0) {
  results.lint = await passes(process.execPath, ["tools/run.mjs", "tools/lint.ts", ...(isQuick ? ["--quick"] : [])]);
  if (isQuick) chosenTests.push(...QUICK_TESTS, "--exclude", SLOW_TESTS);
  else results.GDScript = await checkGdScript();
}
progress("Running the tests");
results.tests = await passes(join(root, "node_modules/.bin/vitest"), ["run", ...chosenTests]);

const failed = Object.keys(results).filter((name) => !results[name]);
progress(failed.length > 0 ? `Failed: ${failed.join(", ")}` : "All checks passed");
process.exitCode = Number(failed.length > 0);
