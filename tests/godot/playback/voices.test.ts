import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { encodeWav } from "../../../analysis/signal/wav.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { runChecked } from "../../../support/process.ts";
import { ensurePrograms } from "../../../support/setup/system-packages.ts";
import { expectNearZero, levelDb, pitchHz, powerDb, type Recording, recordScript } from "../godot.ts";

async function encodeTone(project: string): Promise<void> {
  await ensurePrograms("oggenc");
  const rateHz = 48000;
  const samples = Float32Array.from({ length: rateHz }, (_, i) => 0.1 * Math.sin((2 * Math.PI * 800 * i) / rateHz));
  writeFileSync(join(project, "steady.wav"), encodeWav({ rateHz, channels: [samples] }, "16"));
  await runChecked("oggenc", ["--quiet", join(project, "steady.wav")]);
}

let movie: Recording;
beforeAll(async () => {
  await buildAddon();
  movie = await recordScript("playback/voices", { prepare: encodeTone, framesPerSecond: 60 });
  expect(movie.complaints, movie.log).toEqual([]);
});

describe.each(["earshot", "adopted"])("an %s player", (kind) => {
  const [ours, stock] = [kind, "stock"].map((whose) => (take: string) => movie.take(`${whose}/${take}`));

  test.for(["one-shot", "loop", "playlist"])("keeps a %s in time while it is out of range", (stream) => {
    const [position, expected] = [kind, "stock"].map((whose) => movie.reports[`${whose}/${stream}/position`]);
    expectNearZero("position, s", position - expected, 0.03);
    // The siren's pitch tells its time: 10 Hz is under 50 ms.
    expectNearZero("pitch, Hz", pitchHz(ours(`${stream}/back`)) - pitchHz(stock(`${stream}/back`)), 10);
    expectNearZero("level, dB", powerDb(ours(`${stream}/back`)) - powerDb(stock(`${stream}/back`)), 1);
  });

  test("fades in as it comes back", () => {
    const [samples] = ours("tone/returning").channels;
    const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    const reaches = (share: number) => samples.findIndex((sample) => Math.abs(sample) > share * peak);
    expect(peak).toBeGreaterThan(0.04);
    expect((reaches(0.9) - reaches(0.1)) / movie.audio.rateHz).toBeGreaterThan(0.01);
  });

  test("finishes on time while it is out of range", () => {
    expectNearZero("frames", movie.reports[`${kind}/frames-to-finish`] - movie.reports["stock/frames-to-finish"], 3);
  });

  test.for(["first", "another", "idle-again", "together", "generator"])(
    "plays the whole of 5 ms that an idle stream is given: %s",
    (turn) => {
      expectNearZero("dB", levelDb(ours(`attack/${turn}`)) - levelDb(stock(`attack/${turn}`)), 1);
    },
  );

  test("holds no voice while its generator is starved", () => {
    expect(movie.reports[`${kind}/starved/holds`].voices).toBe(0);
  });

  test.for(["out-of-range", "paused", "disabled", "idle"])("holds nothing while %s, and comes back", (how) => {
    const { voices, buses } = movie.reports[`${kind}/${how}/holds`];
    expect(voices).toBe(0);
    // Master and its output bus, two inlets kept ready, and four that all idle players share.
    expect(buses).toBeLessThanOrEqual(how === "idle" ? 8 : 4);
    // A tone of amplitude 0.1, at the cap of 3 dB, and 3 dB down on each channel of two.
    expectNearZero("dB", powerDb(ours(`${how}/back`)) - (20 * Math.log10(0.1) - 3 + 3), 0.5);
  });

  test("in plain sight gets a voice, however many nearer ones are behind walls", () => {
    expectNearZero("Hz", pitchHz(ours("behind-a-crowd")) - 800, 5);
  });

  const loops = ["randomizer", "synchronized", "playlist", "interactive", "nested", "looped-later"];
  test.for(kind === "adopted" ? [...loops, "parameter"] : loops)("gets its voice back for a loop: %s", (stream) => {
    expectNearZero("while beaten, Hz", pitchHz(ours(`wrapped/${stream}/beaten`)) - 300, 5);
    expectNearZero("afterwards, Hz", pitchHz(ours(`wrapped/${stream}/back`)) - 800, 5);
    expectNearZero("dB", powerDb(ours(`wrapped/${stream}/back`)) - (20 * Math.log10(0.1) - 3), 1);
  });
});
