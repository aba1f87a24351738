import { expect, test } from "vitest";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { energyToDb } from "../../../analysis/signal/series.ts";
import { expectWithin } from "../../within.ts";
import { native, Rig } from "../fixture.ts";
import { artefactsDb, between, energyDb, transformAt } from "../measure.ts";

const DECAY_SECONDS = 2;
const hall = (seed: number) => ({
  late: { seed, onsetSeconds: 0.02, slopes: [{ energy: 1, decaySeconds: DECAY_SECONDS }] },
});

function noiseOf(rig: Rig, seconds: number, seed: number): Float32Array {
  const random = seededRandom(seed);
  return Float32Array.from({ length: seconds * rig.rateHz }, () => random() - 0.5);
}

test.each([20, 100])("the reverb of %i sounds keeps its level, and its whole decay when they end", (count) => {
  const rig = new Rig();
  const clips = Array.from({ length: count }, (_, seed) => noiseOf(rig, 1.5, seed));
  for (const [seed, clip] of clips.entries()) rig.play(clip, hall(seed));
  const heard = rig.render(3.3);
  const steadyDb = energyToDb(count) + energyDb(clips[0].subarray(0, 0.2 * rig.rateHz));
  const levelAt = (seconds: number) => energyDb(...between(heard, seconds - 0.1, seconds + 0.1).channels) - steadyDb;
  expectWithin(levelAt(1.3), 0, 0.5);
  for (const after of [0.2, 0.6, 1, 1.5])
    expectWithin(levelAt(1.53 + after), (-60 * after) / DECAY_SECONDS, 1.2, `${after} s`);
});

test("a crowd of low tones hides nothing of a high sound's tail, and does not click", () => {
  const hear = (count: number, withHigh: boolean) => {
    const rig = new Rig();
    const swell = (clip: Float32Array) => clip.map((sample, i) => sample * Math.sin((Math.PI * i) / clip.length) ** 2);
    for (let seed = 1; seed <= count; seed++) rig.play(swell(rig.tone(200, 4)), hall(seed));
    if (withHigh) rig.play(swell(rig.tone(4000, 0.1, 0.3)), hall(0));
    return rig.render(2);
  };
  const [alone, inCrowd] = [0, 20].map((count) => {
    const { rateHz, channels } = between(hear(count, true), 0.5, 1);
    const windowed = channels[0].map((sample, i) => sample * Math.sin((Math.PI * i) / channels[0].length) ** 2);
    return transformAt({ rateHz, channels: [windowed] }, 4000).size;
  });
  expectWithin(inCrowd / alone, 1, 0.1);
  expect(artefactsDb(between(hear(20, false), 0.5, 2), 200)).toBeLessThan(-60);
});

test("a crowd on another bus, which may be muted, hides nothing", () => {
  const rig = new Rig();
  native.openBus(rig.renderer, 1);
  for (let seed = 1; seed <= 20; seed++) rig.play(noiseOf(rig, 1, seed), hall(seed), { bus: 1 });
  expect(rig.shoot(hall(0), 1)).toEqual(new Rig().shoot(hall(0), 1));
});
