// Everything that CI checks: lint, types, and the tests under Node and in real Godot. Arguments go to vitest.

import { join } from "node:path";
import { buildPrograms, buildTargets } from "../support/build/cmake.ts";
import { root } from "../support/paths.ts";
import { run } from "../support/process.ts";
import { progress } from "../support/progress.ts";
import { ensurePrograms } from "../support/setup/system-packages.ts";
import { checkGdScript } from "./check-gdscript.ts";

const chosenTests = process.argv.slice(2);

async function passes(program: string, args: string[]): Promise<boolean> {
  return (await run(program, args, { cwd: root, inherit: true })).status === 0;
}

await ensurePrograms(...buildPrograms(), "Xvfb", "clang-format-19", "cppcheck", "lame", "oggenc", "patchelf");
// Built here with every core, or vitest's workers would wait for each other.
await buildTargets(["addon", "rays.node", "dsp.node", "convolution.node"]);

const results: Record<string, boolean> = {};
if (chosenTests.length === 0) {
  results.lint = await passes(process.execPath, ["tools/run.mjs", "tools/lint.ts"]);
  results.GDScript = await checkGdScript();
}
progress("Running the tests");
results.tests = await passes(join(root, "node_modules/.bin/vitest"), ["run", ...chosenTests]);

const failed = Object.keys(results).filter((name) => !results[name]);
progress(failed.length > 0 ? `Failed: ${failed.join(", ")}` : "All checks passed");
process.exitCode = Number(failed.length > 0);
