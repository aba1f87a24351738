import { spawn } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { namedBundle, withBundleNamed } from "../../cli/bundle/project-file.ts";
import { buildAddon } from "../../support/build/cmake.ts";
import { root } from "../../support/paths.ts";
import { scratchGame } from "../scripting/game.ts";
import { earshot } from "./earshot.ts";

beforeAll(buildAddon);

const read = (project: string, file: string) => readFileSync(join(project, file), "utf8");

test("it checks and compiles a game, names the bundle once, and repeats", async () => {
  const project = scratchGame();
  const first = await earshot(["bundle", project, "--json"]);
  expect(JSON.parse(first.stdout), first.output).toMatchObject({
    bundle: "res://game.js",
    changed: ["tsconfig.json", "project.godot"],
    sources: expect.arrayContaining(["src/main.ts", "src/door.ts"]),
  });
  const bundle = read(project, "game.js");
  expect(bundle).not.toContain(project);
  expect(JSON.parse((await earshot(["bundle", project, "--json"])).stdout).changed).toEqual([]);
  expect(read(project, "game.js")).toBe(bundle);

  await earshot(["bundle", project, "--out", "built/my game.js", "--no-check"]);
  rmSync(join(project, "built"), { recursive: true });
  expect((await earshot(["bundle", project, "--no-check"])).stdout).toContain("Wrote res://built/my game.js");
});

test.each([
  [
    "a wrong type for Godot",
    'import { Node3D } from "godot";\nnew Node3D().position = 1;',
    /src\/main.ts\(2,1\).*Vector3/,
  ],
  ["a misspelt member of Earshot", 'import { Earshot } from "godot";\nEarshot.cut_tail();', /Did you mean 'cut_tails'/],
  [
    "a field that hides a property",
    'import { Node } from "godot";\nexport class A extends Node { override name = "a"; }',
    /accessor/,
  ],
  ["a browser's function", 'fetch("");', /Cannot find name 'fetch'/],
  [
    "a module of Node's",
    'import { readFileSync } from "node:fs";\nreadFileSync("");',
    /"node:fs" is a module of Node's.*src\/main.ts:1/s,
  ],
  ["a syntax error", "let = = 1", /does not compile.*src\/main.ts:1/s],
])("it refuses %s, and keeps the last bundle", async (_, source, message) => {
  const project = scratchGame();
  await earshot(["bundle", project, "--no-check"]);
  const before = read(project, "game.js");
  writeFileSync(join(project, "src/main.ts"), source);
  const { status, output } = await earshot(["bundle", project]);
  expect(output).toMatch(message);
  expect({ status, bundle: read(project, "game.js") }).toEqual({ status: 2, bundle: before });
});

test("it names a wrong place, and overwrites no file of the user's", async () => {
  const project = scratchGame();
  writeFileSync(join(project, "game.js"), "mine");
  rmSync(join(project, "addons"), { recursive: true });
  for (const [args, message] of [
    [[join(project, "src")], "it has no project.godot"],
    [[project, "--entry", "other.ts"], "name its file with --entry"],
    [[project, "--out", "../game.js"], "outside the project"],
    [[project, "--out", "user://game.js"], "outside the project"],
    [[project], "exists and is not a bundle"],
    [[project, "--out", "other.js"], 'Run "earshot install"'],
  ] as const) {
    const { status, output } = await earshot(["bundle", ...args]);
    expect({ status, output }).toEqual({ status: 2, output: expect.stringContaining(message) });
  }
  expect(read(project, "game.js")).toBe("mine");
});

test("a package is bundled in, even one with the name of a module of Node's", async () => {
  const project = scratchGame();
  mkdirSync(join(project, "node_modules/events"), { recursive: true });
  writeFileSync(join(project, "node_modules/events/index.js"), 'exports.word = "from the package";');
  writeFileSync(join(project, "src/main.ts"), 'import { word } from "events";\nconsole.log(word);');
  expect((await earshot(["bundle", project, "--no-check"])).status).toBe(0);
  expect(read(project, "game.js")).toContain("from the package");
});

test("--watch follows edits, and outlasts a fault", async () => {
  const project = scratchGame();
  const child = spawn(process.execPath, [join(root, "bin/earshot.mjs"), "bundle", project, "--watch", "--no-check"]);
  onTestFinished(() => void child.kill());
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  const until = (check: () => void) => vi.waitFor(check, { timeout: 120_000, interval: 100 });
  await until(() => expect(existsSync(join(project, "game.js"))).toBe(true));
  appendFileSync(join(project, "src/door.ts"), 'console.log("edited"');
  await until(() => expect(errors).toContain("does not compile"));
  appendFileSync(join(project, "src/door.ts"), ");");
  await until(() => expect(read(project, "game.js")).toContain("edited"));
});

test.each([
  ["a=1\n", 'a=1\n\n[earshot]\n\nscripts/bundle="res://$&.js"\n'],
  ["[earshot]\r\n\r\nb=2\r\n[z]\r\n", '[earshot]\r\n\r\nscripts/bundle="res://$&.js"\r\nb=2\r\n[z]\r\n'],
  ['[earshot]\nscripts/bundle = ""\nb=2', '[earshot]\nscripts/bundle="res://$&.js"\nb=2'],
])("the setting is written into %j and nothing else changes", (before, after) => {
  expect(namedBundle(before)).toBe("");
  expect(withBundleNamed(before, "res://$&.js")).toBe(after);
  expect(namedBundle(after)).toBe("res://$&.js");
});
