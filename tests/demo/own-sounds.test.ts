import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { energyToDb } from "../../analysis/signal/series.ts";
import { encodeWav, readWav } from "../../analysis/signal/wav.ts";
import { runGodot } from "../../support/godot/run.ts";
import { runChecked } from "../../support/process.ts";
import { ensurePrograms } from "../../support/setup/system-packages.ts";
import { SOUNDS } from "../../tools/demo/catalogue.ts";
import { makeSounds } from "../../tools/demo/make-sounds.ts";
import { loudestEnergy } from "../../tools/demo/master.ts";
import { scratchFolder } from "../analysis/support.ts";

const scratch = scratchFolder();
const FEW = SOUNDS.filter(({ name }) => /^(clock|jump_\d|step_1|step_wood_1)$/.test(name));

/** A second at 44.1 kHz. */
function toneFile(hz: number, channelCount = 1): Uint8Array {
  const tone = Float32Array.from({ length: 44100 }, (_, i) => 0.9 * Math.sin((2 * Math.PI * hz * i) / 44100));
  return encodeWav({ rateHz: 44100, channels: Array(channelCount).fill(tone) }, "16");
}

function projectWith(files: Record<string, string | Uint8Array> = {}) {
  const project = mkdtempSync(join(scratch, "a project "));
  const own = join(project, "sounds/own");
  mkdirSync(own, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(own, name), content);
  const fileOf = (name: string) => join(project, `sounds/built/${name}.wav`);
  const cyclesIn = (name: string) =>
    readWav(fileOf(name)).channels[0].filter((sample, i, all) => sample > 0 && all[i - 1] <= 0).length;
  return { project, own, fileOf, cyclesIn, make: () => makeSounds(project, FEW) };
}

test("only what has changed is made again, and taking a file away brings the sound back", async () => {
  const { own, fileOf, make } = projectWith({ ".gdignore": "", "Thumbs.db": "" });
  expect(await make()).toHaveLength(FEW.length);
  const before = readFileSync(fileOf("jump_2"));
  expect(await make()).toEqual([]);
  rmSync(fileOf("clock"));
  expect(await make()).toEqual(["clock"]);
  writeFileSync(join(own, "jump.wav"), toneFile(300));
  expect(await make()).toEqual(["jump_1", "jump_2"]);
  rmSync(join(own, "jump.wav"));
  await make();
  expect(readFileSync(fileOf("jump_2")).equals(before)).toBe(true);
});

test("the most specific name wins, and the file is brought to the level of what it replaces", async () => {
  const files = { "Jump.WAV": toneFile(300), "jump_2.wav": toneFile(500), "footstep.wav": toneFile(700, 2) };
  const { fileOf, cyclesIn, make } = projectWith(files);
  await make();
  expect(["jump_1", "jump_2", "step_1", "step_wood_1"].map(cyclesIn)).toEqual([300, 500, 700, 700]);
  const step = FEW.filter(({ name }) => name === "step_1")[0];
  expect(energyToDb(loudestEnergy(readWav(fileOf("step_1"))))).toBeCloseTo(step.levelDb, 1);
});

test.each([
  ["ogg", "oggenc", ["tone.wav", "-o"]],
  ["mp3", "lame", ["tone.wav"]],
] as const)("an %s file replaces a loop, with no padding to make a gap", async (extension, encoder, args) => {
  const { project, own, fileOf, cyclesIn, make } = projectWith();
  writeFileSync(join(project, "tone.wav"), toneFile(440));
  await ensurePrograms(encoder);
  await runChecked(encoder, [...args, join(own, `clock.${extension}`)], { cwd: project });
  await make();
  expect(readWav(fileOf("clock")).channels[0]).toHaveLength(44101);
  expect(Math.abs(cyclesIn("clock") - 440)).toBeLessThanOrEqual(1);
});

test.each([
  [{ "clok.wav": toneFile(300) }, 'clok.wav: the demo has no sound "clok". Did you mean "clock"?'],
  [{ "clock.flac": "fLaC" }, "clock.flac is not a .wav, .ogg or .mp3 file"],
  [{ "clock.wav": toneFile(300), "clock.ogg": "" }, 'both replace "clock"'],
  [{ "clock.wav": "words" }, "clock.wav: it is not a WAV file"],
  [{ "clock.ogg": "words" }, "clock.ogg: it holds no Ogg Vorbis audio"],
  [{ "clock.mp3": "words".repeat(1000) }, "clock.mp3: it holds no MP3 audio"],
  [{ "clock.wav": toneFile(0) }, "clock.wav is silent"],
  [{ "clock.wav": toneFile(300, 6) }, "clock.wav has 6 channels"],
])("bad file %# is refused with its cause", async (files, message) => {
  await expect(projectWith(files).make()).rejects.toThrow(message);
});

const DESCRIBE_STREAMS = `extends SceneTree
func _init() -> void:
	for sound: String in ["clock", "jump_1"]:
		var wav: AudioStreamWAV = load("res://sounds/built/%s.wav" % sound)
		prints(sound, wav.format == wav.FORMAT_16_BITS, wav.loop_mode == wav.LOOP_FORWARD, wav.loop_begin, wav.loop_end)
	quit()
`;

test("Godot imports them without loss, and a loop repeats after exactly its length, also once replaced", async () => {
  const { project, own, make } = projectWith({ ".gdignore": "" });
  writeFileSync(join(project, "project.godot"), "config_version=5\n");
  writeFileSync(join(project, "describe.gd"), DESCRIBE_STREAMS);
  const described = async () => {
    await make();
    await runGodot({ project, args: ["--import"], window: false, timeoutSeconds: 200 });
    return (await runGodot({ project, args: ["--script", "describe.gd"], window: false, timeoutSeconds: 60 })).stdout;
  };
  expect(await described()).toContain(`clock true true 0 ${6 * 48000}\njump_1 true false`);
  writeFileSync(join(own, "clock.wav"), toneFile(300));
  expect(await described()).toContain("clock true true 0 44100\n");
});
