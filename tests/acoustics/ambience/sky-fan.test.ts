import { describe, expect, test } from "vitest";
import { bedsOf } from "../../../ts/acoustics/ambience/ambience-bed.ts";
import { findDrop } from "../../../ts/acoustics/ambience/rain-drops.ts";
import { directionOfSky, energyOfSky } from "../../../ts/acoustics/ambience/sky-fan.ts";
import { seededRandom } from "../../../ts/events/random.ts";
import { type Material, PRESETS } from "../../../ts/shared/materials.ts";
import {
  at,
  degreesBetween,
  energyDb,
  HeardSource,
  kernels,
  material,
  SimulationFixture,
  type Triple,
  UNIT_GAIN_TRAITS,
} from "../fixture.ts";

function listen(fixture: SimulationFixture, listener: Triple, ticks = 60) {
  const heard = new HeardSource();
  const pose = { position: at([0, 0, 0]), forwards: at([0, 0, -1]) };
  fixture.frontEnd.join(
    { seconds: 0, sincePhysicsSeconds: 0 },
    { ...UNIT_GAIN_TRAITS, bed: bedsOf(false)[0] },
    pose,
    heard,
  );
  fixture.listener = listener;
  fixture.tick(ticks);
  const sky = fixture.sky as NonNullable<SimulationFixture["sky"]>;
  return { heard, sky, levelsDb: energyOfSky(sky).map(energyDb), direction: Object.values(directionOfSky(sky)) };
}

/** 6 × 3 × 4 m, with a hole of 1 × 1 m in its roof where that is given a filling. */
function house(madeOf: Material, skylight?: Material | null, conditions = {}): SimulationFixture {
  const fixture = new SimulationFixture(conditions);
  fixture.room([0, 0, 0], [6, 3, 4], madeOf, skylight === undefined ? [] : ["y+"], 0.1);
  if (skylight === undefined) return fixture;
  for (const [low, high] of [
    [
      [0, 0],
      [4, 4],
    ],
    [
      [5, 0],
      [6, 4],
    ],
    [
      [4, 0],
      [5, 1],
    ],
    [
      [4, 2],
      [5, 4],
    ],
  ])
    fixture.box([low[0], 3, low[1]], [high[0], 3.01, high[1]], {
      ...madeOf,
      thicknessMetres: madeOf.thicknessMetres / 10,
    });
  if (skylight) fixture.box([4, 3, 1], [5, 3.006, 2], skylight);
  return fixture;
}

test("on open ground it is the sky and what the ground gives back, from eight sides", () => {
  const fixture = new SimulationFixture();
  fixture.box([-2000, -1, -2000], [2000, 0, 2000], material([0.1, 0.5, 1], 0.5));
  const { heard, sky, levelsDb } = listen(fixture, [0, 1.7, 0]);
  for (const [band, energy] of [1.9, 1.5, 1].entries()) expect(levelsDb[band]).toBeCloseTo(energyDb(energy), 1);
  expect(sky).toMatchObject({ openness: expect.closeTo(1, 2), enclosure: 0, roofExposure: 1 });
  // Twice, since a voice has half of its energy on each channel.
  expect(heard.totalEnergy(1)).toBeCloseTo(2 * 1.5, 1);
  expect(new Set(heard.taps.map(({ delay }) => delay)).size).toBe(8);
  expect(new Set(heard.taps.map(({ direction }) => direction.map(Math.sign).join())).size).toBe(8);
});

describe.for([
  ["traced", 0.6, 15],
  ["probe", 2, 30],
] as const)("through a skylight (%s)", ([late, boundDb, boundDegrees]) => {
  // The hole lets in what the walls and the hole take out. Under a whole sky, a face that looks up gets twice the mean.
  const expectedDb = energyDb((2 * 1) / (1 + 107 * 0.05));

  test("it has the level of the power balance, and comes from there", () => {
    const { sky, levelsDb } = listen(house(material(0.05, 1), null, { late }), [3, 1.2, 2.5]);
    expect(Math.abs(levelsDb[1] - expectedDb)).toBeLessThan(boundDb);
    expect(sky.enclosure).toBeGreaterThan(0.85);
    const { direction } = listen(house(material(0.8, 1), null, { late }), [3, 1.2, 2.5]);
    expect(degreesBetween(direction, [1.5, 1.8, -1])).toBeLessThan(boundDegrees);
  });
});

test("a pane passes it by its loss, and it comes from the pane", () => {
  const [open, glazed] = [null, PRESETS.glass].map((pane) => listen(house(material(0.8, 1), pane), [3, 1.2, 2.5]));
  // Most rays cross it aslant, which takes some 3 dB more.
  for (const band of [0, 1, 2]) {
    const moreDb = open.levelsDb[band] - glazed.levelsDb[band] - PRESETS.glass.transmissionLossDb[band];
    expect(moreDb).toBeGreaterThan(1);
    expect(moreDb).toBeLessThan(4);
  }
  expect(degreesBetween(glazed.direction, [1.5, 1.8, -1])).toBeLessThan(15);
});

test("in a closed house it is a bass presence, and under another storey a fainter one", () => {
  const { sky, levelsDb } = listen(house(PRESETS.generic), [3, 1.2, 2]);
  expect(levelsDb[0]).toBeGreaterThan(-22);
  expect(levelsDb[0] - levelsDb[1]).toBeGreaterThan(15);
  expect(sky).toMatchObject({ openness: 0, enclosure: expect.closeTo(1, 3), roofExposure: expect.closeTo(1, 3) });
  const lower = house(PRESETS.generic);
  lower.box([-20, 6, -20], [20, 6.3, 20], PRESETS.concrete);
  const below = listen(lower, [3, 1.2, 2]);
  expect(below.sky.roofExposure).toBeCloseTo(0, 3);
  expect(below.levelsDb[0]).toBeLessThan(levelsDb[0] - 3);
});

test("deep in rock there is none", () => {
  const fixture = new SimulationFixture();
  fixture.box([-20, -20, -20], [20, 20, 20], PRESETS.rock);
  expect(listen(fixture, [0, 0, 0], 3).heard.totalEnergy(0)).toBe(0);
});

test("once it has settled, no more fans are traced", () => {
  const fixture = house(PRESETS.generic, null);
  const { heard } = listen(fixture, [3, 1.2, 2]);
  const { table } = heard;
  fixture.tick(5);
  expect(heard.table).toBe(table);
});

describe("drops", () => {
  const dropsIn = (fixture: SimulationFixture) => {
    const [rayCaster, random] = [kernels.rayCasterOfWorld(fixture.geometry.snapshot().world), seededRandom(1)];
    return Array.from({ length: 2000 }, () => findDrop(kernels, rayCaster, at([3, 1.2, 2]), 8, random)).filter(
      (drop) => !!drop,
    );
  };

  test("land on a pane, and not on walls that would not drum", () => {
    const drops = dropsIn(house(material(0.1), PRESETS.glass));
    expect(drops.length).toBeGreaterThan(10);
    for (const { point, gainDb } of drops) {
      expect([point.x, point.y, point.z].map(Math.floor)).toEqual([4, 2, 1]);
      expect(gainDb).toBeCloseTo(0, 1);
    }
  });

  test("land on a roof, as much quieter as it is heavier", () => {
    const drops = dropsIn(house(material(0.1, 0, 42))).filter(({ point }) => point.y > 2.96);
    expect(drops.length).toBeGreaterThan(300);
    expect(drops[0].gainDb).toBeCloseTo(-12, 1);
  });

  test("do not land where the sky cannot reach", () => {
    const fixture = house(material(0.1), PRESETS.glass);
    fixture.box([-20, 6, -20], [20, 6.3, 20], PRESETS.concrete);
    expect(dropsIn(fixture)).toEqual([]);
  });
});
