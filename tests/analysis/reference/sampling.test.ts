// What saves the reference rays must not change its answer.
import { Vector3 } from "three";
import { expect, test } from "vitest";
import { windowEnergies } from "../../../analysis/metrics/windows.ts";
import { BIN_SECONDS, echogramDecaySeconds } from "../../../analysis/reference/echogram.ts";
import { traceReference } from "../../../analysis/reference/reference.ts";
import { trace } from "../../../analysis/reference/trace.ts";
import { defineScenario } from "../../../analysis/scenario/load.ts";
import { energyToDb, sum } from "../../../analysis/signal/series.ts";
import { expectWithin, expectWithinPercent } from "../../within.ts";
import { jobOf } from "../support.ts";

const besideRoom = (doorMetres: number, size: number[]) =>
  defineScenario({
    geometry: [
      { type: "room", min: [0, 0, 0], size, openings: [{ min: [-0.2, 0, 1], size: [0.2, 2, doorMetres] }] },
      { type: "room", min: [-4.2, 0, 0], size: [4, 3, 4], material: "dead", faces: { east: "none" } },
    ],
    materials: { dead: { absorption: 0.9 } },
    sources: { source: [3, 1.5, 4] },
    receivers: { receiver: [-2.5, 1.5, 1.6] },
  });

test("bands that share rays come out as each does alone", async () => {
  const scenario = defineScenario({
    geometry: [{ type: "room", min: [0, 0, 0], size: [12, 3, 4] }],
    sources: { source: [2, 1.2, 1.5] },
    receivers: { receiver: [9, 1.5, 2] },
  });
  const job = { ...jobOf(scenario, true), uncertaintyScale: 2 };
  const media = [
    [0.3, 0.4],
    [0.15, 0.9],
  ].map(([absorption, scattering]) => ({
    ...job.media[0],
    absorption: new Array(6).fill(absorption),
    scattering: new Array(6).fill(scattering),
  }));
  const shared = await trace({ ...job, media, direct: [...job.direct, ...job.direct], needsDecay: [true, true] });
  for (const [band, medium] of media.entries()) {
    const [[together], [alone]] = [shared.bands[band], (await trace({ ...job, media: [medium] })).bands[0]].map(
      (it) => it.echograms,
    );
    expectWithin(energyToDb(sum(together) / sum(alone)), 0, 0.2);
    expectWithinPercent(echogramDecaySeconds(together, 0), echogramDecaySeconds(alone, 0) ?? 0, 3);
  }
});

test("through a door, both ends give one level, decay and direction", async () => {
  const job = { ...jobOf(besideRoom(1.6, [5, 3, 6]), true), uncertaintyScale: 2 };
  const reversed = { ...job, source: job.receivers[0], receivers: [job.source], isReversed: true };
  const [[there], [back]] = [(await trace(job)).bands, (await trace(reversed)).bands];
  expectWithin(energyToDb(sum(back.echograms[0]) / sum(there.echograms[0])), 0, 0.5);
  expectWithinPercent(echogramDecaySeconds(back.echograms[0], 0), echogramDecaySeconds(there.echograms[0], 0) ?? 0, 4);
  expect(new Vector3(...back.lateDirections[0]).distanceTo(new Vector3(...there.lateDirections[0]))).toBeLessThan(0.06);
});

test("behind a hall's narrow door, the rays leave from the receiver, and converge", async () => {
  const scenario = besideRoom(0.8, [30, 8, 20]);
  const { echograms, converged } = await traceReference(scenario, { uncertaintyScale: 2 });
  expect([echograms[0].emitter, converged]).toEqual([scenario.receivers[0], true]);
});

test("a far, rough wall returns Lambert's echo, and none of it early", async () => {
  // With both ends d from an endless wall, what comes after a path of r is 8d²/r⁴.
  const scenario = defineScenario({
    geometry: [{ type: "box", min: [-3000, -3000, -61], size: [6000, 6000, 1], material: "wall" }],
    materials: { wall: { absorption: 0, scattering: 1 } },
    sources: { source: [0, 0, 0] },
    receivers: { receiver: [0.02, 0, 0] },
  });
  const [bins] = (await trace({ ...jobOf(scenario), needsWindows: true, rayCount: 400_000 })).bands[0].echograms;
  const after = (seconds: number) => (8 * 60 ** 2) / Math.max(120, 343 * seconds) ** 4;
  expect(bins.findIndex((energy) => energy > 0)).toBe(Math.floor(120 / 343 / BIN_SECONDS));
  expectWithin(energyToDb(windowEnergies(bins, BIN_SECONDS)[4] / (after(0.32) - after(0.64))), 0, 0.3);
});

test("far ground scatters what Lambert's law says at a grazing angle, though hardly a ray would meet the sphere", async () => {
  const [sourceMetres, receiverMetres] = [0.4, 1.5];
  const scenario = defineScenario({
    geometry: [{ type: "box", min: [-500, -1, -500], size: [1000, 1, 1000], material: "ground" }],
    materials: { ground: { absorption: 0, scattering: 1 } },
    sources: { source: [0, sourceMetres, 0] },
    receivers: { receiver: [0, receiverMetres, 0] },
  });
  const [bins] = (await trace({ ...jobOf(scenario), rayCount: 200_000 })).bands[0].echograms;
  let expected = 0;
  for (let radius = 0.005; radius < 500; radius += 0.01) {
    const [there, back] = [sourceMetres, receiverMetres].map((height) => Math.hypot(radius, height));
    if (there + back >= 343 * 0.06) expected += (0.02 * radius * sourceMetres * receiverMetres) / (there * back) ** 3;
  }
  expectWithin(energyToDb(sum(bins, 0.06 / BIN_SECONDS) / expected), 0, 0.5);
});
