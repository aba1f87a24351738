// Early specular reflections: how they interfere, and that none is counted both as a ray and as a diffracted path.
import { expect, test } from "vitest";
import { BIN_SECONDS } from "../../../analysis/reference/echogram.ts";
import { traceReference } from "../../../analysis/reference/reference.ts";
import { defineScenario } from "../../../analysis/scenario/load.ts";
import type { ScenarioInput } from "../../../analysis/scenario/schema.ts";
import { energyToDb, sum } from "../../../analysis/signal/series.ts";
import { envelopeOfEchogram } from "../../../analysis/validation/envelope/pair-envelope.ts";
import { expectWithin } from "../../within.ts";

const GROUND = { type: "box", min: [-100, -1, -100], size: [200, 1, 200], material: "mirror" } as const;

async function echogramOf(wall: object, source: number[], receiver: number[]) {
  const scenario = defineScenario({
    geometry: [GROUND, wall],
    materials: { mirror: { absorption: 0, scattering: 0 }, dead: { absorption: 1, transmission_loss_db: 200 } },
    sources: { source },
    receivers: { receiver },
  } as unknown as ScenarioInput);
  return (await traceReference(scenario, { rayCount: 200_000, cache: false })).echograms[0];
}

test("a wall's echo and the same by way of the ground add as pressures in the bass, and as energies in the treble", async () => {
  const wall = { type: "box", min: [-100, 0, -11], size: [200, 100, 1], material: "mirror" };
  const echogram = await echogramOf(wall, [-2, 1, 0], [2, 1.5, 0]);
  const paths = [Math.hypot(4, 2.5), Math.hypot(4, 0.5, 20), Math.hypot(4, 2.5, 20)];
  expect(echogram.mirrorPaths?.map(({ amplitude }) => 1 / amplitude[0])).toEqual(
    paths.map((metres) => expect.closeTo(metres, 1)),
  );
  const [low, , high] = envelopeOfEchogram(echogram)?.reflected ?? [];
  const asEnergies = Math.hypot(4, 0.5) ** 2 * (paths[1] ** -2 + paths[2] ** -2);
  // The two are 0.43 ms apart, which is 24° at 155 Hz. The air takes 0.7 dB of the treble.
  expectWithin(energyToDb(sum(low, 25) / asEnergies), energyToDb(1 + Math.cos((24 * Math.PI) / 180)), 0.4);
  expectWithin(energyToDb(sum(high, 25) / asEnergies), -0.7, 0.5);
});

test("just behind a corner, the ground's reflection is diffracted, and the rays that light the sphere do not add to it", async () => {
  const wall = { type: "box", min: [0, 0, -100], size: [0.1, 100, 100], material: "dead" };
  const { arrivals, reflected } = await echogramOf(wall, [-6, 1.5, 0], [4, 1.5, -0.03]);
  const seconds = Math.hypot(10, 3) / 343;
  const diffracted = arrivals.find((arrival) => Math.abs(arrival.seconds - seconds) < 1e-4);
  expectWithin(energyToDb((diffracted?.energy[1] ?? 0) * 109), -6, 2);
  const bin = Math.floor(seconds / BIN_SECONDS);
  expect(sum(reflected[1], bin - 1, bin + 2) * 109).toBeLessThan(1e-6);
});
