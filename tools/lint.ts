// Formatters, linters and the type checker. With --write it mends what it can, and --quick leaves out the slow ones.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { buildTargets, presetFolder } from "../support/build/cmake.ts";
import { root } from "../support/paths.ts";
import { run } from "../support/process.ts";
import { progress } from "../support/progress.ts";
import { findActionlint } from "../support/setup/actionlint.ts";
import { ensurePrograms } from "../support/setup/system-packages.ts";
import { includeFaults, readIncludes } from "./check-includes.ts";
import { filesToWrite, staleFiles, writeFiles } from "./written-files.ts";

const writes = process.argv.includes("--write");
const isQuick = process.argv.includes("--quick");
const packaged = (program: string) => join(root, "node_modules", ".bin", program);

await ensurePrograms("clang-format-19", "cppcheck");
await buildTargets(["generated-sources"]);

const files = await filesToWrite();
if (writes) writeFiles(files);
for (const file of staleFiles(files)) {
  console.error(`${file} is out of date. Run "npm run format".`);
  process.exitCode = 1;
}

const includes = readIncludes(join(root, "extension"));
for (const fault of includeFaults(includes)) {
  console.error(fault);
  process.exitCode = 1;
}

const cxxFiles = [...includes.keys()].map((file) => join("extension", file));

const CPPCHECK_FLAGS = [
  "--quiet",
  "--error-exitcode=1",
  "--enable=warning,performance,portability",
  "--std=c++20",
  "--inline-suppr",
  "-DEARSHOT_ISA=baseline",
  "-Iextension",
  `-I${join(presetFolder(), "generated")}`,
];

const CHECKS: [name: string, program: string, args: string[]][] = [
  ["Biome", packaged("biome"), ["check", "--error-on-warnings", ...(writes ? ["--write"] : [])]],
  ["clang-format", "clang-format-19", [...(writes ? ["-i"] : ["--dry-run", "--Werror"]), ...cxxFiles]],
  ["the type checker", packaged("tsc"), []],
];

if (!writes && !isQuick) {
  CHECKS.push(["cppcheck", "cppcheck", [...CPPCHECK_FLAGS, ...cxxFiles.filter((file) => file.endsWith(".cpp"))]]);
  const actionlint = await findActionlint();
  const workflows = readdirSync(join(root, ".github/workflows")).map((name) => `.github/workflows/${name}`);
  if (actionlint) CHECKS.push(["actionlint", actionlint, workflows]);
  else progress("Not checking the workflows: that takes actionlint or micromamba on the PATH");
}

for (const [name, program, args] of writes ? CHECKS.slice(0, 2) : CHECKS) {
  progress(`Running ${name}`);
  const { status } = await run(program, args, { cwd: root, inherit: true });
  if (status !== 0) process.exitCode = 1;
}
