// Uses a checkout of Earshot as a user would, so that the same steps serve a release and today's code.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import wavefile from "wavefile";
import { complaintsIn, runGodot } from "../../support/godot/run.ts";
import { run } from "../../support/process.ts";
import { compatibilityDir, type Facts } from "./facts.ts";

const COMMAND_SECONDS = 800;
const GODOT_SECONDS = 120;
const RATE_HZ = 48000;

/** What it prints. Status 1 says only that a check missed its tolerance, or that `doctor` lacks a tool. */
export async function earshot(checkout: string, ...args: string[]): Promise<string> {
  const command = [join(checkout, "bin/earshot.mjs"), ...args];
  const { status, stdout, output } = await run(process.execPath, command, {
    cwd: checkout,
    timeoutSeconds: COMMAND_SECONDS,
  });
  if (!stdout || (status !== 0 && status !== 1)) throw new Error(`earshot ${args.join(" ")} failed:\n${output}`);
  return stdout;
}

/** Two claps in a room, in stereo. */
export function writeClaps(file: string): string {
  const noise = (frame: number) => ((Math.sin(frame) * 43758.5453) % 1) / 2;
  const level = (frame: number) => 10 ** ((-6 * ((frame + 0.9 * RATE_HZ) % RATE_HZ)) / RATE_HZ);
  const channel = Array.from({ length: 2 * RATE_HZ }, (_, frame) => noise(frame) * level(frame));
  const wav = new wavefile.WaveFile();
  wav.fromScratch(2, RATE_HZ, "32f", [channel, channel]);
  writeFileSync(file, wav.toBuffer());
  return file;
}

/** Copies a stored project, and adds the addon, the scripts and the one binary file that it names. */
export async function setUpProject(checkout: string, stored: string, project: string): Promise<void> {
  cpSync(stored, project, { recursive: true });
  cpSync(join(compatibilityDir, "scripts"), join(project, "scripts"), { recursive: true });
  writeClaps(join(project, "response.wav"));
  await earshot(checkout, "install", project);
}

export interface Outcome {
  facts: Facts;
  /** Godot's errors and warnings. */
  complaints: string[];
}

export async function runScript(project: string, script: "save" | "read" | "names"): Promise<Outcome> {
  const args = ["--max-fps", "60", "res://scripts/main.tscn", "--", script];
  const { output } = await runGodot({ project, args, window: false, timeoutSeconds: GODOT_SECONDS });
  const facts = /^FACTS (.*)$/m.exec(output)?.[1];
  if (!facts) throw new Error(`${script}.gd did not finish:\n${output}`);
  return { facts: JSON.parse(facts), complaints: complaintsIn(output) };
}
