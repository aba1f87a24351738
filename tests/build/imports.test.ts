// The rules for imports and includes, against planted faults.
import { copyFileSync, mkdtempSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import { writeOutput } from "../../support/write-output.ts";
import { includeFaults, readIncludes } from "../../tools/check-includes.ts";
import { scratchFolder } from "../analysis/support.ts";

const scratch = scratchFolder();

/** Lints a tree in which each file imports a type from the next, and returns the rules that object. */
async function rulesAgainst(...files: string[]): Promise<string[]> {
  const folder = mkdtempSync(join(scratch, "tree-"));
  for (const name of ["biome.json", ".gitignore"]) copyFileSync(join(root, name), join(folder, name));
  for (const [index, file] of files.entries()) {
    if (files.indexOf(file) < index) continue;
    const next = files[index + 1] && posix.relative(posix.dirname(file), files[index + 1]).replace(/^(?!\.)/, "./");
    const text = next ? `import type { T as Next } from "${next}";\nexport type T = Next[];` : "export type T = 1;";
    writeOutput(join(folder, file), `${text}\n`);
  }
  const { output } = await run(join(root, "node_modules/.bin/biome"), ["lint", "--reporter=github"], { cwd: folder });
  return [...new Set(output.match(/(?<=title=lint\/\w+\/)\w+/g))];
}

test("imports that run the right way pass", async () => {
  expect(await rulesAgainst("tools/a.ts", "cli/a.ts", "analysis/x/a.ts", "support/a.ts")).toEqual([]);
  expect(await rulesAgainst("analysis/x/a.ts", "ts/shared/a.ts")).toEqual([]);
  expect(await rulesAgainst("ts/godot/x/a.ts", "ts/bindings/a.ts", "ts/acoustics/x/a.ts", "ts/shared/a.ts")).toEqual(
    [],
  );
});

test.for([
  ["cli/commands/a.ts", "tools/b.ts"],
  ["analysis/reference/a.ts", "cli/b.ts"],
  ["analysis/reference/a.ts", "ts/acoustics/geometry/b.ts"],
  ["support/a.ts", "analysis/signal/b.ts"],
  ["ts/acoustics/reverb/a.ts", "ts/godot/scene/b.ts"],
  ["ts/events/a.ts", "ts/bindings/b.ts"],
  ["ts/shared/a.ts", "ts/acoustics/b.ts"],
])("%s may not import %s", async ([from, to]) => {
  expect(await rulesAgainst(from, to)).toEqual(["noRestrictedImports"]);
});

test("a circle is refused, even of types alone", async () => {
  expect(await rulesAgainst("cli/a.ts", "cli/b.ts", "cli/c.ts", "cli/a.ts")).toEqual(["noImportCycles"]);
});

test("in C++, a wrong include and a circle are each named", () => {
  const includes = readIncludes(join(root, "extension"));
  expect(includeFaults(includes)).toEqual([]);
  includes.get("geometry/bvh.cpp")?.push("dsp/mixer/renderer.h");
  includes.get("geometry/vec.h")?.push("geometry/bvh.h");
  expect(includeFaults(includes)).toEqual([
    "extension/geometry/bvh.cpp includes dsp/mixer/renderer.h, but geometry may include only geometry, core.",
    expect.stringMatching(/^Includes close a circle: .*geometry\/vec\.h → geometry\/bvh\.h/),
  ]);
});
