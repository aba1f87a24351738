// The reference's diffraction on the shapes of a level. tests/analysis/reference/wave-truths.test.ts has its accuracy.
import { describe, expect, test } from "vitest";
import { DirectSound } from "../../../analysis/reference/direct.ts";
import type { Arrival } from "../../../analysis/reference/echogram.ts";
import { traceReference } from "../../../analysis/reference/reference.ts";
import { Surfaces } from "../../../analysis/reference/surfaces.ts";
import { mediaOf, traceGeometryOf } from "../../../analysis/reference/trace-input.ts";
import { defineScenario } from "../../../analysis/scenario/load.ts";
import { type Point, pairsOf, type Scenario } from "../../../analysis/scenario/scenario.ts";
import type { ScenarioInput } from "../../../analysis/scenario/schema.ts";
import { energyToDb, mean, sum } from "../../../analysis/signal/series.ts";
import { degreesBetween } from "../../../analysis/validation/checks/direction.ts";
import { cylinderTriangles, sphereTriangles, trianglesOf } from "../../../tools/diffraction/shapes.ts";
import { expectWithin } from "../../within.ts";

const BANDS = [0, 1, 2];
const box = (min: Point, size: Point) => ({ type: "box" as const, min, size, material: "rigid" });
const GROUND = box([-200, -1, -200], [400, 1, 400]);

function sceneOf(geometry: ScenarioInput["geometry"], source: Point = [0, 900, 0], receiver: Point = [1, 900, 0]) {
  const materials = { rigid: { absorption: 0, scattering: 0, transmission_loss_db: 200 } };
  const tolerances = { late_decay_percent: null };
  return defineScenario({ geometry, materials, tolerances, sources: { source }, receivers: { receiver } });
}

function meshScene(corners: number[], fill?: "convex"): Scenario {
  const scenario = sceneOf([GROUND]);
  return { ...scenario, pieces: [{ kind: "mesh", corners, fill, material: scenario.pieces[0].material }] };
}

/** Without air, and with energies against the free field's. */
function hearing(scenario: Scenario): (source: Point, receiver: Point) => Arrival[] {
  const media = mediaOf(scenario).map((medium) => ({ ...medium, airPerMetre: 0 }));
  const direct = new DirectSound(new Surfaces(traceGeometryOf(scenario)), media);
  return (source, receiver) => {
    const { arrivals } = direct.solve({
      source: { name: "", position: source },
      receiver: { name: "", position: receiver },
    });
    const metres = 343 * arrivals[0].seconds;
    return arrivals.map((arrival) => ({ ...arrival, energy: arrival.energy.map((energy) => energy * metres ** 2) }));
  };
}

const totalOf = (arrivals: Arrival[], band: number) => sum(arrivals.map(({ energy }) => energy[band]));
const levelDb = (heard: Arrival[][], band: number) =>
  energyToDb(mean(heard.map((arrivals) => totalOf(arrivals, band))));
const lengthsOf = (arrivals: Arrival[]) =>
  arrivals
    .slice(1)
    .map(({ seconds }) => 343 * seconds)
    .sort((a, b) => a - b);

function expectAlike(cuts: Arrival[][][]): void {
  for (const band of BANDS) {
    const levels = cuts.map((heard) => levelDb(heard, band));
    expect(Math.max(...levels) - Math.min(...levels), `band ${band}: ${levels}`).toBeLessThan(2);
  }
}

function hill(cellMetres: number): Scenario {
  const width = Math.round(48 / cellMetres) + 1;
  const heightAt = (x: number) => 3 * Math.exp(-((x / 8) ** 2));
  const heights = Array.from({ length: width * width }, (_, i) => heightAt((i % width) * cellMetres - 24));
  return meshScene(trianglesOf({ kind: "heightMap", heights, width, cellMetres }));
}

describe("within 2 dB however it is cut:", () => {
  const SIDES = [12, 24, 64, 256];
  const across = (hear: ReturnType<typeof hearing>, radius: number) =>
    [-0.9, -0.5, 0.1, 0.4, 0.8, 1.3].map((share) => hear([-6, 0.2, 0.1], [5, 0.1, share * radius]));

  test.for([0.25, 1.5])("a cylinder with a radius of %f m", (radius) => {
    const meshes = SIDES.map((sides) => meshScene(cylinderTriangles(radius, 200, sides)));
    const hull = meshScene(cylinderTriangles(radius, 200, 32), "convex");
    expectAlike([...meshes, hull].map((scene) => across(hearing(scene), radius)));
  });

  test("a sphere", () => {
    expectAlike(SIDES.map((sides) => across(hearing(meshScene(sphereTriangles(1.2, sides))), 1.2)));
  });

  test("a hill", () => {
    const behind = (hear: ReturnType<typeof hearing>) =>
      [14, 16, 18, 20].map((x) => hear([-20, 1.5, 0.3], [x, 1.7, 2]));
    expectAlike([2, 1, 0.25].map((cellMetres) => behind(hearing(hill(cellMetres)))));
  });
});

test("sound passes on both sides of a pillar, each from its own direction", () => {
  const [, ...sides] = hearing(meshScene(cylinderTriangles(0.5, 200, 64)))([-5, 0, 0], [5, 0, 0]);
  expect(sides).toHaveLength(2);
  for (const { direction } of sides) expectWithin(degreesBetween(direction, [-1, 0, 0]), 5.74, 0.2);
  expectWithin(sides[0].direction[2] + sides[1].direction[2], 0, 0.005);
});

test.for([
  { name: "a screen", scene: () => sceneOf([box([0, -200, -200], [0.01, 200, 400])]), axis: 1 },
  { name: "a pillar", scene: () => sceneOf([box([-0.2, -200, 0], [0.4, 400, 0.4])]), axis: 2 },
])("the lit side of $name joins its shadow, with no step of 1.5 dB", ({ scene, axis }) => {
  const hear = hearing(scene());
  const heard = Array.from({ length: 41 }, (_, i) => hear([-4, 0, 0], [4, 0, 0].with(axis, (i - 20.5) / 100) as Point));
  expect(heard.some(([straight]) => straight.energy[0] > 0.1)).toBe(true);
  expect(heard.some(([straight]) => straight.energy[0] < 1e-9)).toBe(true);
  for (const band of BANDS) {
    const levels = heard.map((arrivals) => levelDb([arrivals], band));
    for (const [i, level] of levels.slice(1).entries()) expectWithin(level, levels[i], 1.5, `band ${band}, step ${i}:`);
  }
});

test("thin poles beside a trunk add nothing to the bass that passes it", () => {
  const pole = (x: number, z: number) => box([x, -200, z - 0.05], [0.1, 400, 0.1]);
  const poles = [pole(0, 0), pole(-5, 0.5), pole(4, -0.6), pole(-3, -1.1), pole(6, 1)];
  expectWithin(levelDb([hearing(sceneOf(poles))([-10, 0, 0], [10, 0, 0])], 0), 0, 1);
});

test("a floor takes nothing from a clear line, however near", () => {
  const arrivals = hearing(sceneOf([GROUND]))([-20, 0.1, 0], [20, 0.1, 0]);
  expect(arrivals).toHaveLength(1);
  for (const band of BANDS) expectWithin(totalOf(arrivals, band), 1, 1e-6);
});

describe("a slit", () => {
  const slit = (metres: number) =>
    hearing(sceneOf([box([0, -200, -200], [0.04, 400, 200]), box([0, -200, metres], [0.04, 400, 200])]));

  test.for([0.002, 1.5])("of 4 mm is shut, for a listener %f m aside", (aside) => {
    expect(levelDb([slit(0.004)([-3, 0, 0.002], [3, 0, aside])], 0)).toBeLessThan(-100);
  });

  test("passes more as it opens", () => {
    const heard = [0.01, 0.02, 0.04, 0.08].map((metres) => slit(metres)([-3, 0, 0], [3, 0, -0.7]));
    for (const band of BANDS) {
      const levels = heard.map((arrivals) => levelDb([arrivals], band));
      for (const [i, level] of levels.slice(1).entries()) expectWithin(level - levels[i], 3, 3);
    }
  });
});

test("a barrier on the ground has four paths, and rays add none", async () => {
  const scenario = sceneOf([GROUND, box([0, 0, -200], [0.001, 3, 400])], [-4, 1, 0], [6, 1.5, 0]);
  const [{ arrivals, reflected }] = (await traceReference(scenario, { cache: false, rayCount: 20_000 })).echograms;
  const expected = [2, 4].flatMap((up) => [1.5, 4.5].map((down) => Math.hypot(4, up) + Math.hypot(6, down)));
  expect(lengthsOf(arrivals)).toHaveLength(4);
  for (const [i, metres] of expected.sort((a, b) => a - b).entries())
    expectWithin(lengthsOf(arrivals)[i], metres, 0.01);
  expect(sum(reflected[1])).toBeLessThan(1e-15);
});

test("a wall's top is no ground where the reflection would fall beside it", () => {
  const scenario = sceneOf([GROUND, box([-0.1, 0, -200], [0.2, 1, 400])], [-3, 1.2, 0], [5, 1.4, 0]);
  const direct = new DirectSound(new Surfaces(traceGeometryOf(scenario)), mediaOf(scenario));
  expect(direct.solve(pairsOf(scenario)[0]).ground).toBeUndefined();
});

test("each side of a pillar on the ground has one reflection", () => {
  const lengths = lengthsOf(hearing(sceneOf([GROUND, box([0, 0, -1], [0.001, 200, 2])]))([-4, 1.5, 0], [4, 1.5, 0]));
  const plan = 2 * Math.hypot(4, 1);
  expect(lengths).toHaveLength(4);
  for (const [i, metres] of lengths.entries()) expectWithin(metres, i < 2 ? plan : Math.hypot(plan, 3), 0.01);
});

test("a wall's reflection turns a corner, unless it is in sight and so a ray's", () => {
  const hear = hearing(sceneOf([box([0, -200, -200], [0.001, 400, 200]), box([-7, -200, -200], [1, 400, 400])]));
  const hidden = lengthsOf(hear([-4, 0, -3], [4, 0, -3]));
  expect(hidden).toHaveLength(2);
  expectWithin(hidden[1], Math.hypot(8, 3) + 5, 0.01);
  expect(lengthsOf(hear([-4, 0, -3], [4, 0, 2]))).toHaveLength(1);
});

test("sound finds its way through eight doorways, and comes from the last", () => {
  const doorAt = (i: number) => (i % 2 === 0 ? 0.5 : 6.5);
  const rooms = Array.from({ length: 9 }, (_, i) => ({
    type: "room" as const,
    min: [4.2 * i, 0, 0] as Point,
    size: [4, 3, 8] as Point,
    material: "rigid",
    faces: i > 0 ? { west: "none" } : {},
    openings: i < 8 ? [{ min: [4.2 * i + 4, 0, doorAt(i)] as Point, size: [0.2, 2.1, 1] as Point }] : [],
  }));
  const [, ...paths] = hearing(sceneOf(rooms))([1, 1.5, 5.5], [36.6, 1.5, 2.5]);
  const [first] = paths.sort((a, b) => a.seconds - b.seconds);
  expectWithin(343 * first.seconds, 2 * 5 + 8 * 0.2 + 7 * Math.hypot(4, 5), 0.05);
  expectWithin(degreesBetween(first.direction, [-3, 0, 4]), 0, 1);
});
