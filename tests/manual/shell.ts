// Runs the lines of a shell sample that take seconds, and holds the rest to what they name.

import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { earshotProgram } from "../../cli/program.ts";
import manifest from "../../package.json" with { type: "json" };
import { root } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import { writeOutput } from "../../support/write-output.ts";
import { SELF_TESTS } from "../../tools/package/layout.ts";
import { measure, writeSofa } from "../analysis/hrtf/sofa-file.ts";
import { shotWav } from "./my-game.ts";

/** The subcommands that are run, with what makes them quick. */
const QUICK: Record<string, string[]> = {
  install: [],
  bundle: [],
  analyze: [],
  hrtf: [],
  doctor: [],
  reference: ["--rays", "256"],
};

/** The folder in which the user stands, beside the game's. */
async function workFolder(project: string): Promise<string> {
  const folder = join(project, "../work");
  cpSync(join(root, "scenarios"), join(folder, "scenarios"), { recursive: true });
  for (const name of ["response", "balloons", "speech"]) writeOutput(join(folder, `${name}.wav`), shotWav());
  writeOutput(join(folder, "dummy-head.wav"), shotWav(2));
  await writeSofa(join(folder, "me.sofa"), measure());
  writeOutput(
    join(project, "src/main.ts"),
    'import { Node, register } from "godot";\nregister(class A extends Node {});',
  );
  return folder;
}

async function checkOptions(args: string[]): Promise<void> {
  const program = earshotProgram();
  for (const command of [program, ...program.commands]) command.exitOverride().configureOutput({ writeErr() {} });
  for (const command of program.commands) command.action(() => {});
  await program.parseAsync(args, { from: "user" });
  for (const file of args.filter((arg) => arg.startsWith("scenarios/")))
    expect(existsSync(join(root, file)), file).toBe(true);
}

/** Several pages have the same line. */
const passed = new Set<string>();

async function runEarshot(args: string[], project: string): Promise<void> {
  await checkOptions(args);
  if (!(args[0] in QUICK) || args.includes("--watch") || passed.has(args.join(" "))) return;
  const command = [join(root, "bin/earshot.mjs"), ...args, ...QUICK[args[0]]];
  const { status, output } = await run(process.execPath, command, { cwd: await workFolder(project) });
  expect(status, output).toBe(0);
  passed.add(args.join(" "));
}

function checkTestFilters(filters: string[]): void {
  const files = readdirSync(join(root, "tests"), { recursive: true, encoding: "utf8" });
  const tests = files.filter((file) => file.endsWith(".test.ts")).map((file) => `tests/${file}`);
  for (const filter of filters) expect(tests).toContainEqual(expect.stringContaining(filter));
}

async function runLine(line: string, project: string): Promise<void> {
  const words = line.split(/\s+/);
  if (line.startsWith("npx earshot ")) await runEarshot(words.slice(2), project);
  else if (line.startsWith("npx vitest run ")) checkTestFilters(words.slice(3));
  else if (line.startsWith("npm test -- ")) checkTestFilters(words.slice(3));
  else if (line.startsWith("npm install ")) expect(line).toContain(`/${manifest.name}-${manifest.version}.tgz`);
  else if (words[0] === "npm") expect(manifest.scripts).toHaveProperty([words[1] === "run" ? words[2] : words[1]]);
  else if (line.startsWith("out/self-test/")) expect(Object.values(SELF_TESTS)).toContain(words[0].split("/")[2]);
  else throw new Error(`tests/manual/shell.ts has no way to check "${line}"`);
}

export async function runShell(code: string, project: string): Promise<void> {
  const lines = code.split("\n").map((line) => line.replace(/(^|\s)#.*/, "").trim());
  for (const line of lines.filter(Boolean)) await runLine(line, project);
}
