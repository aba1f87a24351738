import { beforeAll, describe, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { type Outcome, runScript } from "../godot.ts";

beforeAll(buildAddon);

const LOSSES_DB = {
  open: 0,
  wall: 20,
  "thick wall": 26,
  "two walls": 40,
  "built twice": 20,
  "thick trimesh": 26,
  sheet: 20,
  character: 0,
  "wall behind none": 20,
  "just arrived": 26,
  "another world": 26,
  "just back": 0,
};

describe.for([
  ["Jolt Physics", false],
  ["Jolt Physics", true],
  ["GodotPhysics3D", false],
] as const)("the probe on %s, on its own thread: %s", ([engine, isThreaded]) => {
  let outcome: Outcome;
  beforeAll(async () => {
    const settings = {
      "earshot/simulation/late": '"probe"',
      "physics/3d/physics_engine": `"${engine}"`,
      "physics/3d/run_on_separate_thread": isThreaded,
    };
    outcome = await runScript("scene/probe", { settings, args: ["--fixed-fps", "60"] });
    expect(outcome.complaints, outcome.log).toEqual([]);
  });

  test("takes from the direct sound what is in its way", () => {
    const expected = Object.entries(LOSSES_DB).map(([label, lossDb]) => [label, expect.closeTo(lossDb, 0)]);
    expect(outcome.reports).toMatchObject(Object.fromEntries(expected));
  });

  test("brings sound round a corner", () => {
    expect(outcome.reports["behind a corner"]).toBeGreaterThan(5);
    expect(outcome.reports["behind a corner"]).toBeLessThan(10);
  });

  test("finds a room's figures, with no copy of it", () => {
    const [decay, volume, freePath, absorption, openness] = outcome.reports.room;
    const eyring = (0.161 * 144) / (180 * -Math.log(0.8));
    for (const ratio of [decay / eyring, volume / 144, freePath / 3.2]) expect(Math.abs(ratio - 1)).toBeLessThan(0.15);
    expect([absorption, openness]).toEqual([expect.closeTo(0.2, 2), expect.closeTo(0, 2)]);
    expect(outcome.reports.sky).toEqual([expect.closeTo(1, 1), expect.closeTo(0, 1), 0]);
    expect(outcome.reports.statistics).toMatchObject({
      late: "probe",
      bodies: 0,
      triangles: 0,
      ray_batches: 0,
      voices: 1,
      is_ready: true,
    });
  });

  test("finds no room inside a solid", () => {
    expect(outcome.reports.buried).toBe(0);
  });
});

test("while a large level is being read the probe sounds, so that nothing blares through its walls", async () => {
  const { reports, complaints } = await runScript("scene/loading");
  expect(complaints).toEqual([]);
  expect(reports.late).toBe("traced");
  // A tone of 0.1 at its unit size, 0.707 a channel, less 20 dB.
  for (const peak of Object.values<number>(reports.peaks))
    expect(Math.abs(20 * Math.log10(peak / 0.00707))).toBeLessThan(2);
});
