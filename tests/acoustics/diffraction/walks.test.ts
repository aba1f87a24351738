import { expect, test } from "vitest";
import { energiesOf, fixtureWith, settle, tickOnce } from "../../../tools/diffraction/engine-subject.ts";
import { PLAYED } from "../../../tools/diffraction/heard-steps.ts";
import { renderWalk } from "../../../tools/diffraction/rendered-walks.ts";
import { DOORS, doorWalk, greatestStepsDb, woodWalk } from "../../../tools/diffraction/unsolved-walks.ts";
import { lossesOf, measureWalk, showMoment, WALKS } from "../../../tools/diffraction/walks.ts";
import { IDENTITY, vector } from "../../../ts/acoustics/math/vector.ts";
import { DEAD } from "../fixture.ts";

test.each(Object.keys(WALKS))("walking %s, no step is 2 dB more than the true one", async (name) => {
  for (const moment of await measureWalk(name))
    expect(Math.max(...moment.excessDb), showMoment(moment)).toBeLessThanOrEqual(2);
});

test.each([1, 2, 3, 4, 7])("walking over rolling ground in wood %i, no step is over 2 dB", async (seed) => {
  expect(Math.max(...(await greatestStepsDb(woodWalk(seed))))).toBeLessThanOrEqual(2);
});

test.each(DOORS)("by %s, no step is over 2 dB", async (_, door) => {
  expect(Math.max(...(await greatestStepsDb(doorWalk(door))))).toBeLessThanOrEqual(2);
});

const TICK_SECONDS = 0.05;

const DOOR = "past an opening door";

// Among 192, a sound waits up to 2.4 s. Its taps must not pass each other meanwhile, or when its next table comes.
test.each([
  ...PLAYED.map((name) => [name, "low", 64, 1] as const),
  ["down stairs", "low", 64, 4],
  ["down stairs", "high", 64, 3],
  ["behind a mesh pillar", "high", 64, 3],
  ["round a half-plane", "high", 64, 1],
  ["round a half-plane", "medium", 32, 1],
  ["down stairs", "low", 192, 1],
  ["over a hill", "low", 192, 2],
] as const)(
  "the same holds for the rendered sound, walking %s at the %s tier among %i (seed %i)",
  async (name, tier, sources, seed) => {
    const { excessDb, longestWaitSeconds } = await renderWalk(WALKS[name](), { tier, sources, seed });
    expect(longestWaitSeconds).toBeGreaterThan(2.5 * TICK_SECONDS);
    expect(Math.max(...excessDb)).toBeLessThanOrEqual(2);
  },
);

test.each([
  ["high", 1],
  ["high", 5],
  ["low", 2],
] as const)(
  "among 64 at the %s tier (seed %i), a door is heard within 0.4 s, and follows within 0.3 s of a lone sound",
  async (tier, seed) => {
    const alone = await renderWalk(WALKS[DOOR](), { tier, sources: 1, seed });
    const { onsetLateSeconds, lateSeconds, excessDb } = await renderWalk(WALKS[DOOR](), { tier, sources: 64, seed });
    expect(alone.lateSeconds).toBeLessThan(0.5);
    expect(onsetLateSeconds).toBeLessThan(0.4);
    expect(lateSeconds - alone.lateSeconds).toBeLessThan(0.3);
    expect(Math.max(...excessDb)).toBeLessThanOrEqual(2);
  },
);

test("after a long wait, a level that is held back goes on at the usual pace once its ramp is over", async () => {
  const walk = WALKS["round a half-plane"]();
  const fixture = fixtureWith(walk.shapes);
  const leaf = fixture.box([1, -50, -50], [1.1, 2, 50], DEAD, { movingRadiusMetres: 100 });
  fixture.listener = [3, 0.3, 0];
  const heard = fixture.play(walk.source);
  await settle(fixture);
  const trebleDbAt = async (y: number, seconds: number) => {
    fixture.listener = [3, y, 0];
    fixture.tickSeconds = seconds;
    await tickOnce(fixture);
    return lossesOf([energiesOf(heard, walk.source, fixture.listener)])[0][2];
  };
  fixture.geometry.move(leaf, { ...IDENTITY, origin: vector(0, -2, 0) });
  const waited = await trebleDbAt(1.03, 0.5);
  let before = waited;
  for (let tick = 1; tick <= 10; tick++) before = await trebleDbAt(1.03 + 0.007 * tick, TICK_SECONDS);
  expect(waited - before).toBeLessThan(2);
  const stepDb = before - (await trebleDbAt(1.17, TICK_SECONDS));
  expect(stepDb).toBeGreaterThan(1);
  expect(stepDb).toBeLessThan(2);
});
