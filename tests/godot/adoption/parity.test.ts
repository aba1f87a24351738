import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { encodeWav } from "../../../analysis/signal/wav.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { runChecked } from "../../../support/process.ts";
import { ensurePrograms } from "../../../support/setup/system-packages.ts";
import { pitchHz, powerDb, type Recording, recordScript, SILENCE_DB } from "../godot.ts";

async function encodeSiren(project: string): Promise<void> {
  await ensurePrograms("lame", "oggenc");
  const rateHz = 44100;
  const sampleAt = (seconds: number) => 0.1 * Math.sin(2 * Math.PI * (600 + 100 * seconds) * seconds);
  const wav = join(project, "coded.wav");
  writeFileSync(
    wav,
    encodeWav({ rateHz, channels: [Float32Array.from({ length: rateHz }, (_, i) => sampleAt(i / rateHz))] }, "16"),
  );
  await runChecked("lame", ["--quiet", wav, join(project, "coded.mp3")]);
  await runChecked("oggenc", ["--quiet", wav]);
}

const SILENT_STEPS = [
  ...["stream_paused", "stream-replaced", "stop", "out-of-tree", "beyond-max_distance", "tree-paused"],
  ...["played-while-paused", "when-not-paused", "disabled", "polyphonic-idle", "generator-starved"],
  "animation-stopped",
];

let movie: Recording;
const namesUnder = (prefix: string) =>
  Object.keys(movie.reports).flatMap((name) => new RegExp(`^${prefix}([^/]+)$`).exec(name)?.[1] ?? []);

beforeAll(async () => {
  await buildAddon();
  movie = await recordScript("adoption/parity", { prepare: encodeSiren, framesPerSecond: 60 });
  expect(movie.complaints, movie.log).toEqual([]);
});

test("the stock player is silent in just the steps where it should be", () => {
  const steps = namesUnder("stock/");
  expect(steps.length).toBeGreaterThan(55);
  expect(steps.filter((step) => powerDb(movie.take(`stock/${step}`)) === SILENCE_DB)).toEqual(SILENT_STEPS);
});

describe.each(["earshot", "adopted"])("an %s player", (kind) => {
  test("has the stock player's level and pitch after every step", () => {
    for (const step of namesUnder("stock/")) {
      const [stock, ours] = [movie.take(`stock/${step}`), movie.take(`${kind}/${step}`)];
      expect.soft(Math.abs(powerDb(ours) - powerDb(stock)), `${step}, dB`).toBeLessThan(1);
      // The siren rises by this much in a tick. Several sirens at once have no one pitch.
      if (powerDb(stock) > SILENCE_DB && !/^polyphony-[12]/.test(step))
        expect.soft(Math.abs(pitchHz(ours) - pitchHz(stock)), `${step}, Hz`).toBeLessThan(10);
    }
  });

  test("tells the game the same", () => {
    for (const name of namesUnder("stock/says/"))
      expect.soft(movie.reports[`${kind}/says/${name}`], name).toEqual(movie.reports[`stock/says/${name}`]);
  });
});
