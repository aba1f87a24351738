// In a crowd, most solves are quick ones.
import { expect, test } from "vitest";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { energyDb, type HeardSource, material, SimulationFixture, type Triple } from "../fixture.ts";

const TICKS = 80;
const LIVE = material(0.1, 0.1);

/** The mean mid-band energy of the first source's reflections, and that with its late reverb. */
function walkAmongPillars(sourceCount: number): number[] {
  const fixture = new SimulationFixture();
  fixture.room([-10, 0, -7], [10, 5, 7], LIVE);
  const random = seededRandom(1);
  for (let pillar = 0; pillar < 12; pillar++) {
    const [x, z] = [18 * random() - 9, (2.5 + 3.5 * random()) * (pillar % 2 ? 1 : -1)];
    fixture.box([x - 0.4, 0, z - 0.4], [x + 0.4, 5, z + 0.4], LIVE);
  }
  const placeAt = (tick: number): Triple => [3 - 0.075 * tick, 1.2, 1.5];
  fixture.listener = [-6, 1.6, -1];
  const heard: HeardSource[] = Array.from({ length: sourceCount }, () => fixture.play(placeAt(0)));
  let [early, all] = [0, 0];
  for (let tick = 0; tick < TICKS; tick++) {
    fixture.listener = [-6 + 0.075 * tick, 1.6, -1];
    for (const source of heard) fixture.move(source, placeAt(tick));
    fixture.tick();
    early += heard[0].reflections.reduce((sum, { gain }) => sum + gain[1] ** 2, 0) / TICKS;
    all += heard[0].reflectedEnergy(1) / TICKS;
  }
  return [early, all].map(energyDb);
}

test("a walking source's reflections are as loud in a crowd of 64 as alone", () => {
  const [alone, inCrowd] = [1, 64].map(walkAmongPillars);
  expect(Math.abs(inCrowd[0] - alone[0])).toBeLessThan(0.5);
  expect(Math.abs(inCrowd[1] - alone[1])).toBeLessThan(0.5);
});

test("a change that voids the late reverb renews it for every source that has its turn", () => {
  const fixture = new SimulationFixture();
  fixture.room([-10, 0, -7], [10, 5, 7], LIVE);
  fixture.listener = [-6, 1.6, 0];
  const heard = Array.from({ length: 16 }, () => fixture.play([5, 1.2, 0]));
  const walk = (from: number, to: number) => {
    for (let tick = from; tick < to; tick++) {
      fixture.listener = [-6, 1.6, 0.05 * tick];
      fixture.tick();
    }
  };
  walk(0, 10);
  const beforeDb = energyDb(heard[0].reflectedEnergy(1));
  fixture.box([-4, 0, -7], [-3.8, 5, 7], LIVE);
  walk(10, 12);
  for (const source of heard) expect(energyDb(source.reflectedEnergy(1))).toBeLessThan(beforeDb - 20);
});
