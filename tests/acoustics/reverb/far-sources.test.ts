// Sources that few of the listener's rays reach: rooms away, or just beyond a wall.
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { mean } from "../../../analysis/signal/series.ts";
import { hearPath } from "../../../ts/acoustics/queries/queries.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { TUNING } from "../../../ts/acoustics/tuning.ts";
import type { Material } from "../../../ts/shared/materials.ts";
import {
  at,
  DEAD,
  degreesBetween,
  energyDb,
  material,
  SimulationFixture,
  type Triple,
  UNIT_GAIN_TRAITS,
} from "../fixture.ts";
import { Traced } from "./traced.ts";

const [LENGTH, HEIGHT, WIDTH, DOOR] = [10, 3, 6, [1, 2.1]] as const;
const ABSORPTION = 0.08;
const DIFFUSE = material(ABSORPTION, 1);

/** Rooms in a row along x, with doorways on alternate sides. Returns their middles. */
function buildRow(fixture: SimulationFixture, doorways: number, seed: number, madeOf: Material): Triple[] {
  const random = seededRandom(seed);
  fixture.room([0, 0, 0], [(doorways + 1) * LENGTH, HEIGHT, WIDTH], madeOf);
  fixture.listener = [4, 1.6, 3];
  return Array.from({ length: doorways }, (_, index) => {
    const [x, z] = [(index + 1) * LENGTH, (index % 2 ? 3.5 : 0.5) + random()];
    fixture.wallWithDoor([x - 0.1, 0, 0], [x + 0.1, HEIGHT, WIDTH], [z, z + DOOR[0]], DOOR[1], madeOf);
    return [x, DOOR[1] / 2, z + DOOR[0] / 2];
  });
}

const sourceBehind = (doorways: number): Triple => [doorways * LENGTH + 6, 1.2, 2.7];

function queriedDb(fixture: SimulationFixture, source: Triple): number {
  const clock = { seconds: 0, sincePhysicsSeconds: 0 };
  const scene = fixture.frontEnd.sceneElsewhere({
    clock,
    geometry: fixture.geometry.snapshot(),
    listener: at(fixture.listener),
  });
  const pose = { position: at(source), forwards: at([0, 0, -1]) };
  return energyDb(hearPath(scene, { pose, traits: UNIT_GAIN_TRAITS, volume: 1, withReverb: true }).wholeEnergy[1]);
}

describe("along a row of rooms", () => {
  const area = 2 * (LENGTH * HEIGHT + LENGTH * WIDTH + HEIGHT * WIDTH);
  const door = DOOR[0] * DOOR[1];
  const absorbing = -Math.log(1 - ABSORPTION) * (area - 2 * door);

  function lateDbBehind(doorways: number, seed: number): number {
    const fixture = new SimulationFixture();
    buildRow(fixture, doorways, seed, DIFFUSE);
    return energyDb(fixture.settled(sourceBehind(doorways)).lateEnergy(1));
  }

  test("each far room takes as much as a near one, where the listener's rays are enough", () => {
    const { segments } = TUNING;
    Object.assign(TUNING, { segments: 8 * segments });
    let dbPerRoom: number;
    try {
      dbPerRoom = (lateDbBehind(3, 1) - lateDbBehind(1, 1)) / 2;
    } finally {
      Object.assign(TUNING, { segments });
    }
    for (const seed of [1, 2]) {
      const levels = [4, 5, 6, 7, 8].map((doorways) => lateDbBehind(doorways, seed));
      for (let index = 1; index < levels.length; index++)
        expect(Math.abs(levels[index] - levels[index - 1] - dbPerRoom), `${levels} dB`).toBeLessThan(3);
      expect(Math.abs((levels[4] - levels[0]) / 4 - dbPerRoom)).toBeLessThan(1);
    }
  });

  test.for([1, 2, 3])("reverb swells through eight doorways, and comes from the last, seed %i", (seed) => {
    const fixture = new SimulationFixture();
    const [first] = buildRow(fixture, 8, seed, DIFFUSE);
    const heard = fixture.settled(sourceBehind(8));
    const towards = first.map((value, axis) => value - fixture.listener[axis]);
    expect(degreesBetween(new Traced(fixture, heard).direction(0, Infinity), towards)).toBeLessThan(25);
    // Each of the nine rooms holds it for about its own time constant.
    const seconds = (4 * LENGTH * HEIGHT * WIDTH) / (343 * (absorbing + 2 * door));
    const median = 9 * seconds - 82 / 343;
    expect(heard.lateEnergy(1, 0.7 * median) / heard.lateEnergy(1)).toBeGreaterThan(0.5);
    expect(heard.lateEnergy(1, 1.6 * median) / heard.lateEnergy(1)).toBeLessThan(0.5);
  });

  test.for(["low", "high"] as const)("it is there from the first tick, and steady along a walk, at %s", (tier) => {
    const fixture = new SimulationFixture({ quality: TIERS[tier] });
    buildRow(fixture, 7, 4, DIFFUSE);
    const expected = lateDbBehind(7, 4);
    const heard = fixture.play(sourceBehind(7));
    for (let step = 0; step < 30; step++) {
      fixture.listener = [4, 1.6, 3 + 0.075 * step];
      fixture.tick();
      expect(Math.abs(energyDb(heard.lateEnergy(1)) - expected), `step ${step}`).toBeLessThan(3);
    }
  });

  test.for(["low", "high"] as const)("each of several follows a walk through doorways, at %s", (tier) => {
    const fixture = new SimulationFixture({ quality: TIERS[tier] });
    const doorways = buildRow(fixture, 7, 7, DIFFUSE);
    const sounds = Array.from({ length: 4 }, () => fixture.play(sourceBehind(7)));
    for (const to of [doorways[0], doorways[1], [24, 1.6, 3]]) {
      const from = fixture.listener;
      for (let step = 1; step <= 50; step++) {
        fixture.listener = from.map((value, axis) => value + ((to[axis] - value) * step) / 50) as Triple;
        fixture.tick();
      }
    }
    const still = new SimulationFixture();
    buildRow(still, 7, 7, DIFFUSE);
    still.listener = fixture.listener;
    const expected = energyDb(still.settled(sourceBehind(7)).lateEnergy(1));
    for (const heard of sounds) expect(Math.abs(energyDb(heard.lateEnergy(1)) - expected)).toBeLessThan(3);
  });

  test("a new sound has its reverb in its first tick, though another takes the tick's time", () => {
    const fixture = new SimulationFixture({ quality: TIERS.low });
    buildRow(fixture, 7, 8, DIFFUSE);
    fixture.play(sourceBehind(7));
    fixture.tick(2);
    const shot = fixture.play(sourceBehind(7));
    fixture.tick();
    expect(Math.abs(energyDb(shot.lateEnergy(1)) - lateDbBehind(7, 8))).toBeLessThan(5);
  });

  test("sixteen doorways and a shut door among them let it through", () => {
    const fixture = new SimulationFixture();
    const hard = material(0.02, 1);
    const [x, , z] = buildRow(fixture, 16, 9, hard)[8];
    const open = energyDb(fixture.settled(sourceBehind(16)).lateEnergy(1));
    fixture.box([x - 0.02, 0, z - 0.55], [x + 0.02, 2.2, z + 0.55], material(0.1, 0, 20, 0.04), {
      movingRadiusMetres: 2,
    });
    const shut = energyDb(fixture.settled(sourceBehind(16)).lateEnergy(1));
    expect(open).toBeGreaterThan(-120);
    expect(Math.abs(open - shut - 22)).toBeLessThan(5);
  });

  test("a far door stops it, and lets it through again", () => {
    const fixture = new SimulationFixture();
    const [x, , z] = buildRow(fixture, 6, 5, DIFFUSE)[4];
    const heard = fixture.settled(sourceBehind(6));
    const open = energyDb(heard.lateEnergy(1));
    const door = fixture.box([x - 0.05, 0, z - 0.55], [x + 0.05, 2.2, z + 0.55], DEAD, { movingRadiusMetres: 2 });
    fixture.tick(4);
    expect(energyDb(heard.lateEnergy(1))).toBeLessThan(open - 40);
    fixture.geometry.remove(door);
    fixture.tick(4);
    expect(Math.abs(energyDb(heard.lateEnergy(1)) - open)).toBeLessThan(3);
  });

  test("a crowd takes turns, and each of them gets its reverb", () => {
    const fixture = new SimulationFixture();
    buildRow(fixture, 7, 6, DIFFUSE);
    const crowd = Array.from({ length: 24 }, () => fixture.play(sourceBehind(7)));
    for (let step = 0; step < 60; step++) {
      fixture.listener = [4, 1.6, 3 + 0.02 * step];
      fixture.tick();
    }
    // Most of them rest on a single trace.
    const expected = lateDbBehind(7, 6);
    for (const heard of crowd) expect(Math.abs(energyDb(heard.lateEnergy(1)) - expected)).toBeLessThan(5);
  });
});

test("a query finds the way round where the strongest diffracted sound goes through a wall", () => {
  const fixture = new SimulationFixture();
  const stone = material(ABSORPTION, 0.35, 57, 0.3);
  fixture.room([0, 0, 0], [20, 2.6, 22], stone);
  for (let index = 1; index < 9; index++)
    fixture.box([index % 2 ? 0 : 2, 0, 2.4 * index - 0.4], [index % 2 ? 18 : 20, 2.6, 2.4 * index], stone);
  fixture.listener = [2, 1.6, 1];
  // One answer is a sample of few rays. Without the way round, each is over 40 dB too low.
  const misses = [7, 8.5, 10, 11.5, 13].map((x) => {
    const source: Triple = [x, 1.2, 5.8];
    return queriedDb(fixture, source) - energyDb(fixture.settled(source).totalEnergy(1));
  });
  expect(Math.abs(mean(misses)), `${misses} dB`).toBeLessThan(3);
});

test.for([1, 2, 3, 4, 5, 6])(
  "a source just beyond a wall has the reverb of one in the middle of its room, seed %i",
  (seed) => {
    const random = seededRandom(seed);
    const [width, depth] = [5 + 4 * random(), 5 + 4 * random()];
    const lateDbAt = (x: number) => {
      const fixture = new SimulationFixture();
      const brick = material(ABSORPTION, 0.3, 50, 0.2);
      fixture.room([0, 0, 0], [2 * width, HEIGHT, depth], brick);
      fixture.box([width - 0.1, 0, 0], [width + 0.1, HEIGHT, depth], brick);
      fixture.listener = [1.6 * width, 1.6, depth / 3];
      return energyDb(fixture.settled([x, 1.2, depth / 2]).lateEnergy(1, 0.08));
    };
    expect(Math.abs(lateDbAt(width - 0.4) - lateDbAt(width / 2))).toBeLessThan(1.5);
  },
);
