import { expect, test } from "vitest";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { energiesOf, fixtureWith, settle, tickOnce } from "../../../tools/diffraction/engine-subject.ts";
import { DOORS, doorWalk, greatestStepsDb, woodWalk } from "../../../tools/diffraction/unsolved-walks.ts";
import { lossesOf, measureWalk, showMoment, stepsOf, WALKS } from "../../../tools/diffraction/walks.ts";
import { IDENTITY, vector } from "../../../ts/acoustics/math/vector.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { TapTable } from "../../../ts/shared/layouts.ts";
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

test("a crowd that was at rest makes up each wait over a ramp as long, which a later table does not cut short", async () => {
  const walk = WALKS["behind a pillar"]();
  const fixture = fixtureWith(walk.shapes);
  fixture.set({ quality: { ...TIERS.low, tickHz: 1 / TICK_SECONDS } });
  fixture.listener = walk.listeners[0];
  const crowd = Array.from({ length: 32 }, () => fixture.play(walk.source));
  for (let tick = 0; (await tickOnce(fixture)) > 0; tick++) expect(tick).toBeLessThan(1000);
  await tickOnce(fixture);
  const last = crowd.map(({ table }) => ({ table, seconds: fixture.seconds, leftSeconds: 0 }));
  let longestSeconds = 0;
  for (const listener of walk.listeners.slice(1, 20)) {
    fixture.listener = listener;
    await tickOnce(fixture);
    for (const [index, { table }] of crowd.entries()) {
      if (table === last[index].table) continue;
      const waitedSeconds = fixture.seconds - last[index].seconds;
      const rampSeconds = Math.max(table[TapTable.rampSeconds], 1.5 * TICK_SECONDS);
      const cutSeconds = Math.max(last[index].leftSeconds - waitedSeconds, 0);
      expect(rampSeconds).toBeGreaterThan(waitedSeconds + cutSeconds / 2 - 1e-6);
      expect(rampSeconds).toBeLessThan(waitedSeconds + cutSeconds + TICK_SECONDS);
      last[index] = { table, seconds: fixture.seconds, leftSeconds: table[TapTable.rampSeconds] };
      longestSeconds = Math.max(longestSeconds, waitedSeconds);
    }
  }
  expect(longestSeconds).toBeGreaterThan(3 * TICK_SECONDS);
});

test.each([
  ["behind a mesh pillar", "high", 63],
  ["round a half-plane", "high", 63],
  ["round a half-plane", "medium", 31],
] as const)(
  "the same holds walking %s at the %s tier, where it takes turns with %i others",
  async (name, tier, others) => {
    const walk = WALKS[name]();
    const fixture = fixtureWith(walk.shapes);
    fixture.set({ quality: TIERS[tier] });
    fixture.listener = walk.listeners[0];
    const random = seededRandom(5);
    for (let i = 0; i < others; i++) fixture.play([-4 - 8 * random(), 2 * random(), 16 * random() - 8]);
    const heard = fixture.play(walk.source);
    await settle(fixture);
    // The amplitudes move in a straight line over the table's ramp, which steps no less than the renderer's curve.
    let [table, ticksLeft] = [heard.table, 0];
    let amplitudes = energiesOf(heard, walk.source, fixture.listener).map(Math.sqrt);
    const played = [];
    let longestRampSeconds = 0;
    for (const listener of walk.listeners) {
      fixture.listener = listener;
      await tickOnce(fixture);
      if (heard.table !== table) ticksLeft = heard.table[TapTable.rampSeconds] / TICK_SECONDS;
      table = heard.table;
      longestRampSeconds = Math.max(longestRampSeconds, table[TapTable.rampSeconds]);
      const [wanted, share] = [energiesOf(heard, walk.source, listener).map(Math.sqrt), 1 / Math.max(ticksLeft--, 1)];
      amplitudes = amplitudes.map((amplitude, band) => amplitude + share * (wanted[band] - amplitude));
      played.push(amplitudes.map((amplitude) => amplitude ** 2));
    }
    expect(longestRampSeconds).toBeGreaterThan(1.5 * TICK_SECONDS);
    for (const band of [0, 1, 2]) {
      const [steps, trueSteps] = [played, walk.trueEnergies(walk.listeners)].map((it) => stepsOf(lossesOf(it), band));
      const excessDb = steps.map((step, i) => step - Math.max(...trueSteps.slice(Math.max(i - 2, 0), i + 3)));
      console.log(`${name}, ${tier}, band ${band}: ${Math.max(...excessDb).toFixed(2)} dB over the true step`);
      expect(Math.max(...excessDb)).toBeLessThanOrEqual(2);
    }
  },
);

test("after a long wait, a level that is held back goes on at the usual pace", async () => {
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
  const before = await trebleDbAt(1.03, 0.5);
  const stepDb = before - (await trebleDbAt(1.1, TICK_SECONDS));
  expect(stepDb).toBeGreaterThan(1);
  expect(stepDb).toBeLessThan(2);
});
