import { copyFileSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { ADDON_LIBRARY, buildAddon, buildTargets, presetFolder } from "../../support/build/cmake.ts";
import { root } from "../../support/paths.ts";
import { runChecked } from "../../support/process.ts";
import { scratchFolder } from "../analysis/support.ts";

const scratch = scratchFolder();

beforeAll(async () => {
  await buildAddon();
  // Ninja is asked about a copy, since another test may be building.
  copyFileSync(join(presetFolder(), "build.ninja"), join(scratch, "build.ninja"));
});

test("builds that are asked for at once, with nothing changed, do nothing", async () => {
  const before = statSync(ADDON_LIBRARY);
  const printed = vi.spyOn(console, "error");
  await Promise.all([buildAddon(), buildAddon(), buildAddon()]);
  expect(printed.mock.calls).toEqual([]);
  expect(statSync(ADDON_LIBRARY)).toMatchObject({ ino: before.ino, mtimeMs: before.mtimeMs });
});

test.for(["library", "rays.node", "self-test"])("%s links its widest objects last", async (target) => {
  const link = await runChecked("ninja", ["-f", join(scratch, "build.ninja"), "-t", "commands", target], {
    cwd: presetFolder(),
  });
  const objects =
    link
      .trim()
      .split("\n")
      .at(-1)
      ?.match(/\S+\.o\b/g) ?? [];
  const widths = objects.map((object) => ["avx2", "avx512"].findIndex((name) => object.includes(name)) + 1);
  expect(widths[0]).toBe(0);
  expect(widths.at(-1)).toBe(process.arch === "x64" ? 2 : 0);
  expect(widths).toEqual(widths.toSorted());
});

test("a generator runs again for each file that its output is made of", () => {
  const inputsOf = (name: string) =>
    readFileSync(join(presetFolder(), "stamps", name), "utf8")
      .split("\n")
      .map((file) => relative(root, file));
  const { sources } = JSON.parse(readFileSync(join(presetFolder(), "embedded/library-resources/main.js.map"), "utf8"));
  expect(sources.length).toBeGreaterThan(100);
  expect(inputsOf("library-resources-source")).toEqual(
    expect.arrayContaining([
      ...sources.filter((file: string) => !file.includes("node_modules")),
      "shaders/reverb.glsl",
      "tools/codegen/embed.ts",
    ]),
  );
  expect(inputsOf("layouts")).toContain("ts/shared/layouts.ts");
  expect(inputsOf("layouts")).toContain("ts/shared/constants.ts");
  expect(inputsOf("hrtf")).toContain("analysis/hrtf/pack.ts");
});

test("a build that fails says why", async () => {
  await expect(buildTargets(["no-such-target"])).rejects.toThrow(/the build failed.*unknown target 'no-such-target'/s);
});
