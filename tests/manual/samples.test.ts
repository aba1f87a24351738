import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../analysis/support.ts";
import { bundleTypeScript, runBank, runCSharp, runGdScript, runTypeScript } from "./in-godot.ts";
import { createGame } from "./my-game.ts";
import { PAGES, type Sample, samplesBefore, samplesOf } from "./pages.ts";
import { readScenario } from "./scenarios.ts";
import { runShell } from "./shell.ts";

const original = scratchFolder();
beforeAll(() => createGame(original));

function copyOfGame(): string {
  const folder = mkdtempSync(join(tmpdir(), "earshot-sample-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const project = join(folder, "my-game");
  cpSync(original, project, { recursive: true, preserveTimestamps: true });
  return project;
}

async function runSample(sample: Sample): Promise<void> {
  const { kind, code } = sample;
  const project = copyOfGame();
  switch (kind) {
    case "gdscript": {
      const classes = samplesBefore(sample).findLast((earlier) => earlier.kind === "ts");
      if (classes) await bundleTypeScript(classes.code, project, false);
      return runGdScript(code, project);
    }
    case "ts":
      return runTypeScript(code, project);
    case "csharp":
      return runCSharp(code, project);
    case "json":
    case "jsonc":
      return code.includes('"rows"') ? runBank(code, project) : readScenario(sample, project);
    case "sh":
      return runShell(code, project);
    default:
      throw new Error(`a block of the kind "${kind}" cannot be run. A diagram or a message is "text".`);
  }
}

const samples = PAGES.flatMap((page) => samplesOf(page)).filter(({ kind }) => kind !== "text");
for (const sample of samples) test(`${sample.page}:${sample.line}, ${sample.kind}`, () => runSample(sample));

test("blocks are found in lists, between tildes, and where they are never closed", () => {
  const markdown = "1. Do:\n   ```sh\n   a\n   ```\n~~~ts\nb\n~~~\n```\nc\n";
  expect(samplesOf("page", markdown).map(({ line, kind, code }) => [line, kind, code])).toEqual([
    [2, "sh", "a\n"],
    [5, "ts", "b\n"],
    [8, "", "c\n"],
  ]);
});

const THROWING_NODE = `import { Node, register } from "godot";
class Faulty extends Node { override _process(): void { throw new Error("in a frame"); } }
register(Faulty);`;

test.for([
  ["gdscript", "var unused := 1", /never used/],
  ["gdscript", 'Earshot.tier = "lo"', /cannot be "lo"/],
  ["csharp", 'Engine.GetSingleton("Earshot").Call("cut_tail");', /cut_tail/],
  ["ts", THROWING_NODE, /in a frame/],
  ["json", '{ "rows": [{ "evnt": "fire" }] }', /no key "evnt"/],
  ["jsonc", '{ "geometri": [] }', /unknown key/],
  ["sh", "npx earshot compare scenarios/hall.json --tacks omni", /unknown option/],
  ["sh", "npx earshot analyze absent.wav", /absent\.wav/],
  ["sh", "npm run absent", /absent/],
  ["sh", "make", /no way to check/],
  ["", "anything", /cannot be run/],
] as const)("a faulty sample fails: %$, %s", async ([kind, code, fault]) => {
  await expect(runSample({ page: "README.md", line: 0, kind, code })).rejects.toThrow(fault);
});
