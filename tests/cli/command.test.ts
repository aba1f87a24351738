import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { energyToDb } from "../../analysis/signal/series.ts";
import { encodeWav, readWav } from "../../analysis/signal/wav.ts";
import { root } from "../../support/paths.ts";
import { run, runChecked, start } from "../../support/process.ts";
import { noisyDecay, scratchFolder } from "../analysis/support.ts";
import { expectWithin, expectWithinPercent } from "../within.ts";
import { earshot } from "./earshot.ts";

const folder = scratchFolder();

function write(name: string, content: string | Uint8Array): string {
  writeFileSync(join(folder, name), content, { mode: 0o755 });
  return join(folder, name);
}

const field = write(
  "field.json",
  JSON.stringify({ geometry: [], sources: { gun: [0, 0, 0] }, receivers: { far: [9, 0, 0], near: [0, 0, 3.43] } }),
);
const unwritten = join(folder, "unwritten.wav");
const [slow] = noisyDecay(1, 1).channels;
const fast = new Float32Array(slow.length);
fast.set(noisyDecay(0.5, 2).channels[0]);
const stereo = write("stereo.wav", encodeWav({ rateHz: 24000, channels: [slow, fast] }));

const SUBCOMMANDS = ["install", "bundle", "compare", "capture", "reference", "analyze", "hrtf", "doctor"];

test.concurrent.for(SUBCOMMANDS)("%s has help", async (command) => {
  const { status, stdout } = await earshot([command, "--help"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(new RegExp(`Usage: earshot ${command}.*--json`, "s"));
});

test("analyze prints one channel's octaves as JSON", async () => {
  const { status, stdout } = await earshot(["analyze", stereo, "--json", "--channel", "1"]);
  const result = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(result.bands_hz).toEqual([125, 250, 500, 1000, 2000, 4000, 8000]);
  for (const key of ["EDT_s", "T20_s", "T30_s"]) expectWithinPercent(result[key][6], 0.5, 5, key);
  for (const key of ["C50_dB", "C80_dB", "DRR_dB"]) expect(result[key]).toHaveLength(7);
});

test("reference delays and weakens a dry sound by the distance to the chosen receiver", async () => {
  const [out, csv] = [join(folder, "new", "heard.wav"), join(folder, "echogram.csv")];
  const dry = write("dry.wav", encodeWav({ rateHz: 22000, channels: [Float32Array.of(0, 0.5)] }));
  const args = ["reference", field, "--receiver", "near", "--dry", dry, "--out", out, "--echogram", csv, "--json"];
  const { status, stdout } = await earshot(args);
  expect(status).toBe(0);
  expectWithin(JSON.parse(stdout).direct_dB[0], energyToDb(3.43 ** -2), 0.01);
  // The air takes some treble, which spreads the click.
  const [heard] = readWav(out).channels;
  expect(heard.indexOf(Math.max(...heard))).toBe(221);
  expectWithinPercent(
    heard.subarray(211, 232).reduce((sum, sample) => sum + sample),
    0.5 / 3.43,
    2,
  );
  expect(readFileSync(csv, "utf8")).toMatch(/^time_s,low,mid,high\n.*\n0\.010,8\.49\d+e-2,/s);
});

test.concurrent.for([
  ["an unknown subcommand", ["compair"], "Did you mean compare?"],
  ["a missing file", ["reference", "absent.json"], "cannot read absent.json: there is no such file."],
  ["a bad scenario", ["compare", write("bad.json", '{\n"geometri": []}')], "bad.json:2: geometri: unknown key."],
  ["an unknown receiver", ["capture", field, "--receiver", "neer"], 'Did you mean "near"?'],
  ["an unknown rate", ["capture", field, "--rate", "22050"], "Choose from 44100, 48000, 96000."],
  ["a folder to write to", ["reference", field, "--out", folder], "it is a folder."],
  ["a folder for the echogram", ["reference", field, "--out", unwritten, "--echogram", folder], "it is a folder."],
  ["an output that is the dry sound", ["reference", field, "--dry", stereo, "--out", stereo], "--out would overwrite"],
  ["an output that is the scenario", ["capture", field, "--out", field], "--out would overwrite"],
  ["one file for two outputs", ["reference", field, "--out", unwritten, "--echogram", unwritten], "both name"],
  ["a channel that is not there", ["analyze", stereo, "--channel", "2"], "has no channel 2"],
] as const)("%s is named, with status 2", async ([, args, message]) => {
  const { status, stdout, output } = await earshot([...args, "--json"]);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(output).toContain(message);
  expect(existsSync(unwritten)).toBe(false);
});

test("a missing Godot stops compare, and doctor lists it", async () => {
  const env = { GODOT: join(folder, "absent") };
  const compare = await earshot(["compare", field, "--out", folder], env);
  expect(compare).toMatchObject({ status: 2, output: expect.stringContaining("GODOT names") });
  const doctor = await earshot(["doctor", "--json"], env);
  expect(doctor.status).toBe(1);
  expect(JSON.parse(doctor.stdout).findings[0]).toMatchObject({ name: "Godot", found: false });
});

function fakeGodot(name: string, action: string): string {
  return write(name, `#!/bin/sh\ncase "$*" in *--version*) echo 4.6.0;; *) ${action};; esac\n`);
}

const writeMovie = `for word; do case "$word" in *.png) cp "${stereo}" "\${word%.png}.wav";; esac; done`;

test.for([
  ["hangs", "sleep 600", "Godot hung: it did not finish in 1 s"],
  ["fails", "exit 3", "Godot ended with exit status 3"],
  ["logs an error of Earshot's", `echo "ERROR: Earshot script error: oops"; ${writeMovie}`, "script error: oops"],
])("a Godot that %s is named", async ([name, action, message]) => {
  const godot = fakeGodot(name.replace(/\W/g, "-"), action);
  const args = ["capture", field, "--take", "stock", "--timeout", "1", "--out", join(folder, "none.wav")];
  expect(await earshot(args, { GODOT: godot })).toMatchObject({ status: 2, output: expect.stringContaining(message) });
});

test.for(["SIGINT", "SIGHUP"] as const)("%s ends Godot too, and leaves no scratch folder", async (stopSignal) => {
  const [scratch, pipe] = ["tmp", "pipe"].map((name) => join(folder, `${stopSignal}-${name}`));
  mkdirSync(scratch);
  await runChecked("mkfifo", [pipe]);
  // The pipe's reader ends once nothing holds it open.
  const env = { GODOT: fakeGodot(stopSignal, `exec 3>"${pipe}"; echo up >&3; sleep 600`), TMPDIR: scratch };
  const args = [join(root, "bin/earshot.mjs"), "capture", field, "--take", "stock", "--out", unwritten];
  const command = start(process.execPath, args, { env, stopSignal });
  const reader = await run("cat", [pipe], { timeoutSeconds: 120, onOutput: command.stop });
  expect(reader).toMatchObject({ stdout: "up\n", timedOut: false });
  await command.ended;
  expect(readdirSync(scratch)).toEqual([]);
});
