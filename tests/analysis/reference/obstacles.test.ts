// The reference's transmission and diffraction against figures worked out on paper.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { airLossDbPerMetre } from "../../../analysis/reference/air-absorption.ts";
import { pathIntegral } from "../../../analysis/reference/diffraction/path-integral.ts";
import { trace } from "../../../analysis/reference/trace.ts";
import { defineScenario, loadScenario } from "../../../analysis/scenario/load.ts";
import { type Point, pairsOf, type Scenario } from "../../../analysis/scenario/scenario.ts";
import type { ScenarioInput } from "../../../analysis/scenario/schema.ts";
import { testSceneFile } from "../../../analysis/scenario/test-scenes.ts";
import { frozenAt } from "../../../analysis/scenario/timeline.ts";
import { energyToDb, sum } from "../../../analysis/signal/series.ts";
import { predictDirect } from "../../../analysis/validation/checks/direct-loss.ts";
import { degreesBetween } from "../../../analysis/validation/checks/direction.ts";
import { expectWithin } from "../../within.ts";
import { jobOf, scratchFolder } from "../support.ts";

const folder = scratchFolder();
const materials = {
  board: { transmission_loss_db: [20, 30, 40], thickness: 0.1 },
  opaque: { transmission_loss_db: 200 },
};
const box = (min: Point, size: Point, material = "opaque") => ({ type: "box" as const, min, size, material });
const predict = (scenario: Scenario) => predictDirect(scenario, pairsOf(scenario))[0];
const between = (source: Point, receiver: Point, geometry: ScenarioInput["geometry"]) =>
  predict(defineScenario({ geometry, materials, sources: { source }, receivers: { receiver } }));

describe("the direct sound through", () => {
  const wall = (x: number, metres: number) => box([x, -500, -500], [metres, 1000, 1000], "board");
  const sheet = join(folder, "sheet.obj");
  writeFileSync(sheet, "v 1 -500 -500\nv 1 500 -500\nv 1 500 500\nv 1 -500 500\nusemtl board\nf 1 2 3 4\n");
  const mesh = { type: "mesh" as const, file: sheet };

  test.for([
    { name: "a wall", geometry: [wall(1, 0.1)], lossesDb: [20, 30, 40] },
    { name: "a wall of double thickness", geometry: [wall(1, 0.2)], lossesDb: [26, 36, 46] },
    { name: "two walls that touch", geometry: [wall(1, 0.1), wall(1.1, 0.1)], lossesDb: [26, 36, 46] },
    { name: "two walls apart", geometry: [wall(1, 0.1), wall(2, 0.1)], lossesDb: [40, 60, 80] },
    { name: "a wall built twice", geometry: [wall(1, 0.1), wall(1, 0.1)], lossesDb: [20, 30, 40] },
    { name: "two walls that overlap by half", geometry: [wall(1, 0.1), wall(1.05, 0.1)], lossesDb: [23.5, 33.5, 43.5] },
    { name: "a bare sheet", geometry: [mesh], lossesDb: [20, 30, 40] },
    { name: "a sheet built twice", geometry: [mesh, mesh], lossesDb: [20, 30, 40] },
  ])("$name loses $lossesDb dB", ({ geometry, lossesDb }) => {
    const found = between([0, 0, 0], [4, 0, 0], geometry).lossesDb;
    for (const [band, lossDb] of lossesDb.entries()) expectWithin(found[band], lossDb, 0.1);
  });

  test("a wall at 60° crosses twice its thickness", () => {
    expectWithin(between([0, 0, 0], [4, 4 * Math.sqrt(3), 0], [wall(1, 0.1)]).lossesDb[1], 36, 0.1);
  });
});

describe("the diffracted path", () => {
  const screen = (x: number) => {
    const file = join(folder, `screen-${x}.obj`);
    writeFileSync(file, `v ${x} -200 -200\nv ${x} 0 -200\nv ${x} 0 200\nv ${x} -200 200\nusemtl opaque\nf 1 2 3 4\n`);
    return { type: "mesh" as const, file };
  };
  const WAVENUMBER = (2 * Math.PI * 5000) / 343;
  /** Keller's coefficient for a rigid half-plane, from the angles between the screen and the two segments. */
  const keller = (first: number, second: number) =>
    (1 / Math.cos((first + second) / 2) + 1 / Math.cos((first - second) / 2)) / Math.sqrt(8 * Math.PI * WAVENUMBER);
  const airDb = (metres: number) => metres * airLossDbPerMetre({ temperatureCelsius: 20, humidityPercent: 50 }, 5000);

  test("over a screen is the shortest way, and comes from the edge", () => {
    // Unfolded about the edge, the segments of 5 m each and the 7.5 m along it make 12.5 m.
    const { arrivals } = between([-4, -3, 0], [4, -3, 7.5], [screen(0)]);
    expectWithin(343 * arrivals[1].seconds, 12.5, 0.01);
    expectWithin(degreesBetween(arrivals[1].direction, [-4, 3, -3.75]), 0, 0.1);
  });

  test("deep behind a screen has Keller's amplitude", () => {
    const slope = Math.atan2(4, 3);
    const amplitude = (8 * keller(slope, slope)) / Math.sqrt(5 * 5 * 10);
    expectWithin(
      between([-4, -3, 0], [4, -3, 0], [screen(0)]).lossesDb[2],
      -energyToDb(amplitude ** 2) + airDb(2),
      0.1,
    );
  });

  test("over two screens has the product of their coefficients", () => {
    const amplitude = (14 * keller(Math.atan2(4, 3), Math.PI / 2) ** 2) / Math.sqrt(5 * 6 * 5 * 16);
    const { lossesDb } = between([-4, -3, 0], [10, -3, 0], [screen(0), screen(6)]);
    expectWithin(lossesDb[2], -energyToDb(amplitude ** 2) + airDb(2), 0.1);
  });

  // Lee (1978): n knife edges at even steps, all level with both ends, leave 1 / (n + 1).
  test.for([1, 2, 5])("that grazes %i knife edges keeps one part in one more than that", (count) => {
    const bends = Array.from({ length: count }, () => ({ turnRadians: 0, faces: [] }));
    const stretches = Array.from({ length: count + 1 }, () => ({ metres: 3, alignment: 1, mirrored: 0 }));
    expectWithin(energyToDb(pathIntegral(bends, stretches, WAVENUMBER) ** 2), -energyToDb((count + 1) ** 2), 0.1);
  });

  test("over a wall of 0.2 m touches both of its edges", () => {
    const { arrivals } = between([-4, -3, 0], [4.2, -3, 0], [box([0, -200, -200], [0.2, 200, 400])]);
    expectWithin(343 * arrivals[1].seconds, 10.2, 0.01);
  });

  test("loses in a pane that a segment crosses", () => {
    const pane = box([2, -200, -200], [0.08, 400, 400], "board");
    const [open, glazed] = [[], [pane]].map((more) => between([-4, -3, 0], [4, -3, 0], [screen(0), ...more]));
    expectWithin(glazed.lossesDb[1] - open.lossesDb[1], 30, 0.1);
  });

  test("follows the tunnel's three inner corners", () => {
    const { arrivals } = predict(frozenAt(loadScenario(testSceneFile("tunnel"))));
    const planMetres = Math.hypot(6, 1) + Math.hypot(2, 6) + Math.hypot(6, 2) + Math.hypot(1.5, 12);
    expectWithin(343 * arrivals[1].seconds, Math.hypot(planMetres, 0.3), 0.02);
  });

  test("finds no way out of sealed rooms", () => {
    const scenario = loadScenario(testSceneFile("sealed"));
    for (const { lossesDb } of predictDirect(scenario, pairsOf(scenario))) expect(lossesDb[0]).toBeGreaterThan(100);
  });
});

describe("reverberant sound", () => {
  const twoRooms = (partition: { transmission_loss_db: number; absorption: number }) => {
    const file = join(folder, "partition.obj");
    writeFileSync(file, "v 3 0 0\nv 3 3 0\nv 3 3 3\nv 3 0 3\nf 1 2 3 4\n");
    return defineScenario({
      geometry: [
        { type: "room", min: [0, 0, 0], size: [6, 3, 3], material: "walls" },
        { type: "mesh", file, material: "partition" },
      ],
      materials: {
        walls: { absorption: 0.15, scattering: 1, transmission_loss_db: 200 },
        partition: { ...partition, scattering: 1 },
      },
      sources: { source: [1.5, 0.6, 0.6] },
      receivers: { here: [1.5, 1.7, 1.7], there: [4.5, 1.5, 1.5] },
    });
  };

  // Sabine's balance: a room holds 16π/A of the power that its first reflection leaves, and a partition of area S
  // passes τS/A of the source's power. Here S/A is 1/(6 × 0.15), and what passes is heard before it is reflected too.
  test.for([
    { name: "a heavy partition", transmission_loss_db: 30, passes: 0.001 },
    { name: "a light one, but no more than it absorbs", transmission_loss_db: 3, passes: 0.15 },
  ])("passes $name", async ({ transmission_loss_db, passes }) => {
    const [here, there] = (await trace(jobOf(twoRooms({ transmission_loss_db, absorption: 0.15 })))).bands[0].echograms;
    const coupling = passes / (6 * 0.15);
    expectWithin(energyToDb(sum(there) / sum(here)), energyToDb(coupling / 0.85), 0.6);
  });

  test("leaves a window as a beam that points back at it", async () => {
    const scenario = defineScenario({
      geometry: [
        {
          type: "room",
          min: [0, 0, 0],
          size: [3, 3, 3],
          wall_thickness: 0.01,
          material: "walls",
          openings: [{ min: [3, 1, 1], size: [0.01, 1, 1] }],
        },
      ],
      materials: { walls: { absorption: 0.1, scattering: 1, transmission_loss_db: 200 } },
      sources: { source: [1, 1, 1] },
      receivers: { outside: [7, 1.5, 4.5] },
    });
    const [direction] = (await trace(jobOf(scenario))).bands[0].lateDirections;
    expectWithin(degreesBetween(direction, [-4, 0, -3]), 0, 3);
    expect(Math.hypot(...direction)).toBeGreaterThan(0.95);
  });
});
