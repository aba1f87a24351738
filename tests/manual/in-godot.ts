// Runs a sample in a copy of the game.

import { join } from "node:path";
import { expect } from "vitest";
import { bundleGame } from "../../cli/bundle/bundle.ts";
import { runGodot } from "../../support/godot/run.ts";
import { writeOutput } from "../../support/write-output.ts";
import { outcomeOf } from "../godot/scripts.ts";

/** GDScript gives its warnings only to a debugger, which must then not stop at an error. */
const WITH_WARNINGS = ["--debug", "--ignore-error-breaks"];

async function play(project: string) {
  const args = [...WITH_WARNINGS, "--max-fps", "60"];
  const { output, status } = await runGodot({ project, args, window: false, timeoutSeconds: 120 });
  const { complaints, reports } = outcomeOf(output);
  expect(complaints, output).toEqual([]);
  expect({ status, hasEnded: "ended" in reports }, output).toEqual({ status: 0, hasEnded: true });
  return reports.ended as { scripts: number; classes: string[] };
}

/** A sample is a whole script, some members of one, or the body of a function. */
function wholeScript(code: string): string {
  if (/^extends /m.test(code)) return code;
  const members = /^func /m.test(code) ? code : `func run() -> void:\n${code.replace(/^(?=.)/gm, "\t")}`;
  return `extends "res://surroundings.gd"\n\n${members}`;
}

export async function runGdScript(code: string, project: string): Promise<void> {
  writeOutput(join(project, "sample.gd"), wholeScript(code));
  expect((await play(project)).scripts).toBe(1);
}

/** There is no Godot with .NET to run it, so this checks its names and calls, and not its syntax. */
export function runCSharp(code: string, project: string): Promise<void> {
  const snakeCase = (name: string) => name.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
  const asGdScript = code
    .replace(/;$/gm, "")
    .replace(/^var (\w+) = \((\w+)\)/gm, "var $1: $2 = ")
    .replace(/\b[A-Z]\w*(?=\()/g, snakeCase);
  return runGdScript(asGdScript, project);
}

export async function bundleTypeScript(code: string, project: string, check: boolean): Promise<void> {
  writeOutput(join(project, "src/main.ts"), code);
  const { warnings } = await bundleGame(project, { check });
  expect(warnings).toEqual([]);
}

export async function runTypeScript(code: string, project: string): Promise<void> {
  await bundleTypeScript(code, project, true);
  expect((await play(project)).classes).toHaveLength(code.match(/^register\(/gm)?.length ?? 0);
}

export function runBank(text: string, project: string): Promise<void> {
  writeOutput(join(project, "sounds/sample.json"), text);
  const events = [...text.matchAll(/"event": ("[^"]+")/g)].map(([, event]) => `Earshot.emit(${event}, Vector3.ONE)`);
  return runGdScript(['Earshot.load_bank("res://sounds/sample.json")', ...events].join("\n"), project);
}
