// Formatters, linters and the type checker. With --write it mends what it can.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { generatedDir, root } from "../support/paths.ts";
import { run } from "../support/process.ts";
import { progress } from "../support/progress.ts";
import { ensurePrograms } from "../support/setup/system-packages.ts";
import { generateSources } from "./codegen/generate.ts";
import { filesToWrite, staleFiles, writeFiles } from "./written-files.ts";

const writes = process.argv.includes("--write");
const packaged = (program: string) => join(root, "node_modules", ".bin", program);

await ensurePrograms("clang-format-19", "cppcheck");
await generateSources();

const files = await filesToWrite();
if (writes) writeFiles(files);
for (const file of staleFiles(files)) {
  console.error(`${file} is out of date. Run "npm run format".`);
  process.exitCode = 1;
}

const cxxFiles = readdirSync(join(root, "extension"), { recursive: true, encoding: "utf8" })
  .filter((file) => /\.(h|cpp)$/.test(file))
  .map((file) => join("extension", file));

const CPPCHECK_FLAGS = [
  "--quiet",
  "--error-exitcode=1",
  "--enable=warning,performance,portability",
  "--std=c++20",
  "--inline-suppr",
  "-DEARSHOT_ISA=baseline",
  "-Iextension",
  `-I${generatedDir}`,
];

const CHECKS: [name: string, program: string, args: string[]][] = [
  ["Biome", packaged("biome"), ["check", "--error-on-warnings", ...(writes ? ["--write"] : [])]],
  ["clang-format", "clang-format-19", [...(writes ? ["-i"] : ["--dry-run", "--Werror"]), ...cxxFiles]],
  ["the type checker", packaged("tsc"), []],
  ["cppcheck", "cppcheck", [...CPPCHECK_FLAGS, ...cxxFiles.filter((file) => file.endsWith(".cpp"))]],
];

for (const [name, program, args] of writes ? CHECKS.slice(0, 2) : CHECKS) {
  progress(`Running ${name}`);
  const { status } = await run(program, args, { cwd: root, inherit: true });
  if (status !== 0) process.exitCode = 1;
}
