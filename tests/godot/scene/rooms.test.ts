import { beforeAll, expect, test } from "vitest";
import { bandEnergies, ENGINE_BANDS } from "../../../analysis/metrics/bands.ts";
import { lateDecaySeconds, lateEnergies } from "../../../analysis/metrics/late-decay.ts";
import { energyToDb, sum } from "../../../analysis/signal/series.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { expectNearZero, onsetOf, type Recording, recordScript } from "../godot.ts";

const KINDS = ["boxes", "hulls", "csg", "grid-map", "trimesh", "visual"];
const PAIRS = [0, 1, 2, 3, 4, 5, 6, 7];

let movie: Recording;
beforeAll(async () => {
  await buildAddon();
  movie = await recordScript("scene/rooms");
  expect(movie.complaints, movie.log).toEqual([]);
});

function measure(kind: string) {
  const takes = PAIRS.map((pair) => movie.take(`${kind}/${pair}`));
  const levels = takes.map((take) => bandEnergies(take, ENGINE_BANDS).map((energy) => energyToDb(sum(energy))));
  const decays = takes.map((take) =>
    lateEnergies(take, onsetOf(take), ENGINE_BANDS).map((tail, band) =>
      lateDecaySeconds(tail, ENGINE_BANDS[band], take.rateHz),
    ),
  );
  const mean = (rows: (number | null)[][]) =>
    ENGINE_BANDS.map((_, band) => sum(rows.map((row) => row[band] ?? Number.NaN)) / rows.length);
  return { levelDb: mean(levels), decaySeconds: mean(decays) };
}

test("one room is the same as boxes, hulls, CSG, a GridMap, a dense trimesh and a visual mesh", () => {
  expect(movie.reports).toMatchObject({ boxes: 72, trimesh: 43200, visual: 12 });
  const rooms = KINDS.map(measure);
  expect(rooms[0].levelDb[1]).toBeGreaterThan(measure("open").levelDb[1] + 6);
  for (const [band, name] of ["low", "mid", "high"].entries()) {
    const slack = name === "low" ? 2 : 1;
    const [levels, decays] = [rooms.map((room) => room.levelDb[band]), rooms.map((room) => room.decaySeconds[band])];
    expectNearZero(`${name}: spread of level, dB`, Math.max(...levels) - Math.min(...levels), slack);
    expectNearZero(`${name}: spread of decay, %`, 100 * (Math.max(...decays) / Math.min(...decays) - 1), 5 * slack);
  }
});
