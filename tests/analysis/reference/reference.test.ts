import { Euler, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { analyze } from "../../../analysis/metrics/analyze.ts";
import { bandEnergies, ENGINE_BANDS, impulseShare } from "../../../analysis/metrics/bands.ts";
import { airLossDbPerMetre } from "../../../analysis/reference/air-absorption.ts";
import { BIN_SECONDS, echogramDecaySeconds } from "../../../analysis/reference/echogram.ts";
import { impulseResponse } from "../../../analysis/reference/impulse-response.ts";
import { RayTracer } from "../../../analysis/reference/ray-walk.ts";
import { type Echogram, traceReference } from "../../../analysis/reference/reference.ts";
import { Surfaces } from "../../../analysis/reference/surfaces.ts";
import { trace } from "../../../analysis/reference/trace.ts";
import { mediaOf, type TraceJob } from "../../../analysis/reference/trace-input.ts";
import { defineScenario } from "../../../analysis/scenario/load.ts";
import type { Point, Scenario } from "../../../analysis/scenario/scenario.ts";
import type { MaterialEntry } from "../../../analysis/scenario/schema.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { energyToDb, mean, sum } from "../../../analysis/signal/series.ts";
import { measureEchogram } from "../../../analysis/validation/measure.ts";
import { OCTAVE_CENTRES_HZ } from "../../../ts/shared/constants.ts";
import { BAND_CENTRES_HZ } from "../../../ts/shared/materials.ts";
import { expectWithin, expectWithinPercent } from "../../within.ts";
import { jobOf } from "../support.ts";

function shoebox(size: Point, walls: MaterialEntry, receiver = size.map((side) => 0.65 * side)): Scenario {
  return defineScenario({
    geometry: [{ type: "room", min: [0, 0, 0], size, material: "walls" }],
    materials: { walls },
    sources: { source: size.map((side) => 0.3 * side) },
    receivers: { receiver },
  });
}

const reflectedDb = async (job: TraceJob) => energyToDb(sum((await trace(job)).bands[0].echograms[0]));
const volumeOf = ([x, y, z]: Point) => x * y * z;
const areaOf = ([x, y, z]: Point) => 2 * (x * y + y * z + z * x);
const eyringSeconds = (size: Point, absorption: number, airPerMetre = 0) =>
  (6 * Math.LN10) / (343 * ((-areaOf(size) * Math.log(1 - absorption)) / (4 * volumeOf(size)) + airPerMetre));

describe.for<{ size: Point; absorption: number }>([
  { size: [2, 2.4, 2], absorption: 0.06 },
  { size: [7, 3, 5], absorption: 0.15 },
  { size: [30, 8, 20], absorption: 0.08 },
])("a diffuse room of $size m", ({ size, absorption }) => {
  const job = jobOf(shoebox(size, { absorption, scattering: 1 }), true);

  test("decays within 6 % of Eyring's time", async () => {
    const seconds = echogramDecaySeconds((await trace(job)).bands[0].echograms[0], 0);
    expectWithinPercent(seconds, eyringSeconds(size, absorption), 6);
  });

  test("has a mean free path within 1 % of 4V/S", () => {
    const surfaces = new Surfaces(job.geometry);
    const lengths: number[] = [];
    new RayTracer(surfaces, job.media, seededRandom(1)).emit(surfaces.local(job.source), 500, (segment) => {
      if (segment.bounces > 0) lengths.push(segment.lengthMetres);
    });
    expectWithinPercent(mean(lengths), (4 * volumeOf(size)) / areaOf(size), 1);
  });
});

describe("level", () => {
  test("a diffuse cube holds the reverberant energy 16π(1 − α)/Sα", async () => {
    const job = jobOf(shoebox([4, 4, 4], { absorption: 0.05, scattering: 1 }));
    expectWithin(await reflectedDb(job), energyToDb((16 * Math.PI * 0.95) / (96 * 0.05)), 0.2);
  });

  test("so does a corner of it, where three walls cut the receiver's sphere", async () => {
    const job = jobOf(shoebox([1, 1, 1], { absorption: 0.05, scattering: 1 }, [0.92, 0.08, 0.92]));
    expectWithin(await reflectedDb(job), energyToDb((16 * Math.PI * 0.95) / (6 * 0.05)), 0.3);
  });

  test("a mirror room holds the sum of its image sources", async () => {
    const size: Point = [5, 3, 4];
    const job = jobOf(shoebox(size, { absorption: 0.4, scattering: 0 }));
    const orders = Array.from({ length: 41 }, (_, i) => i - 20);
    const gap = (axis: number, n: number) =>
      n * size[axis] + (n % 2 === 0 ? job.source[axis] : size[axis] - job.source[axis]) - job.receivers[0][axis];
    const images = orders.flatMap((i) => orders.flatMap((j) => orders.map((k) => [i, j, k])));
    const energies = images
      .filter((image) => image.some((n) => n !== 0))
      .map((image) => 0.6 ** sum(image.map(Math.abs)) / sum(image.map((n, axis) => gap(axis, n) ** 2)));
    expectWithin(await reflectedDb(job), energyToDb(sum(energies)), 0.2);
  });

  const ground = (scattering: number | number[], heightMetres: number) =>
    defineScenario({
      geometry: [{ type: "box", min: [-500, -1, -500], size: [1000, 1, 1000], material: "ground" }],
      materials: { ground: { absorption: 0.2, scattering } },
      sources: { source: [0, heightMetres, 0] },
      receivers: { receiver: [0.02, heightMetres, 0] },
      tolerances: { late_decay_percent: null },
    });

  test("a mirror just behind a receiver next to the source sends one reflection, at its time and level", async () => {
    const [echogram] = (await trace(jobOf(ground(0, 1)))).bands[0].echograms;
    expect(echogram.findIndex((energy) => energy > 0)).toBe(Math.floor(2 / 343 / BIN_SECONDS));
    expectWithin(energyToDb(echogram.findLast((energy) => energy > 0) ?? 0), energyToDb(0.8 / 4), 0.2);
  });

  test("each band has its own scattering: a Lambert plane returns twice a mirror's energy", async () => {
    // With both ends at height h, the mirror returns 1/4h², and the plane's radiance integrates to 1/2h².
    const { echograms } = await traceReference(ground([0, 0.5, 1], 0.5), { cache: false, bandsHz: BAND_CENTRES_HZ });
    for (const [band, share] of [1, 1.5, 2].entries()) {
      expectWithin(energyToDb(sum(echograms[0].reflected[band])), energyToDb(0.8 * share), 0.3, `band ${band}`);
    }
  });

  test("a receiver 2 cm behind a thin, opaque wall hears nothing", async () => {
    const scenario = defineScenario({
      geometry: [{ type: "room", min: [0, 0, 0], size: [2, 2, 2], wall_thickness: 0.01, material: "opaque" }],
      materials: { opaque: { transmission_loss_db: 200 } },
      sources: { inside: [1, 1, 1] },
      receivers: { outside: [2.03, 1, 1] },
    });
    expect(await reflectedDb(jobOf(scenario))).toBeLessThan(-150);
  });

  test("a room whose triangles are flipped, turned and 2 km away sounds the same", async () => {
    const job = jobOf(shoebox([5, 3, 4], { absorption: 0.1, scattering: 0.3 }), true);
    const move = (point: ArrayLike<number>) =>
      new Vector3()
        .fromArray(point)
        .applyEuler(new Euler(0.4, 0.7, 0.2))
        .addScalar(2000)
        .toArray();
    const vertices = Array.from({ length: job.geometry.corners.length / 3 }, (_, i) =>
      move(job.geometry.corners.slice(3 * i)),
    );
    const [corners, pieceOf] = [Float64Array.from(vertices.reverse().flat()), job.geometry.pieceOf.toReversed()];
    const geometry = { ...job.geometry, corners, pieceOf, digest: "moved" };
    const far = { ...job, geometry, source: move(job.source), receivers: job.receivers.map(move) };
    const [[here], [there]] = [(await trace(job)).bands[0].echograms, (await trace(far)).bands[0].echograms];
    expectWithin(energyToDb(sum(there) / sum(here)), 0, 0.2);
    expectWithinPercent(echogramDecaySeconds(there, 0), echogramDecaySeconds(here, 0) ?? 0, 1.5);
  });
});

test("air at 20 °C and 70 % loses the standard values per kilometre", () => {
  const air = { temperatureCelsius: 20, humidityPercent: 70 };
  for (const [hz, dbPerKilometre] of [
    [501, 2.8],
    [1000, 5],
    [1995, 9],
    [3981, 22.9],
    [7943, 76.6],
  ]) {
    expectWithinPercent(1000 * airLossDbPerMetre(air, hz), dbPerKilometre, 1, `${hz} Hz`);
  }
});

describe("a whole reference", () => {
  const size: Point = [6, 3, 4];
  const scenario = shoebox(size, { absorption: [0.08, 0.12, 0.1], scattering: 1 });

  test("converges, with each octave's absorption and air in its decay", async () => {
    const reference = await traceReference(scenario);
    expect(reference.converged).toBe(true);
    const [{ octaves, directSeconds }] = reference.echograms;
    for (const [octave, { absorption, airPerMetre }] of mediaOf(scenario, OCTAVE_CENTRES_HZ).entries()) {
      const lateDecaySeconds = echogramDecaySeconds(octaves?.reflected[octave] ?? new Float64Array(), directSeconds);
      expectWithinPercent(lateDecaySeconds, eyringSeconds(size, absorption[0], airPerMetre), 6);
    }
  });

  test("is the same from the cache as when traced again", async () => {
    await traceReference(scenario);
    expect(await traceReference(scenario)).toEqual(await traceReference(scenario, { cache: false }));
  });

  test.for([44100, 96000])(
    "as a response at %i Hz has the echogram's energy and decay in each band",
    async (rateHz) => {
      const [echogram] = (await traceReference(scenario)).echograms;
      const responses = Array.from({ length: 8 }, (_, seed) => impulseResponse(echogram, rateHz, seed));
      const energies = responses.map((response) => bandEnergies(response, ENGINE_BANDS));
      for (const [i, band] of ENGINE_BANDS.entries()) {
        const expected = (echogram.freeFieldEnergy[i] + sum(echogram.reflected[i])) * impulseShare(band, rateHz);
        expectWithin(energyToDb(mean(energies.map((bands) => sum(bands[i]))) / expected), 0, i === 0 ? 1 : 0.3);
      }
      const [decay] = analyze(responses[0], [ENGINE_BANDS[2]]).late_decay_s;
      expectWithinPercent(decay, measureEchogram(echogram)[2].lateDecaySeconds ?? 0, 3);
    },
  );
});

test("the direct sound alone is one sample", () => {
  const spot = { name: "", position: [0, 0, 0] as Point };
  const echogram: Echogram = {
    source: spot,
    receiver: spot,
    directSeconds: 0.01,
    directIsClear: true,
    freeFieldEnergy: [0.25, 0.25, 0.25],
    arrivals: [{ seconds: 0.01, energy: [0.25, 0.25, 0.25], amplitude: [0.5, 0.5, 0.5], direction: [1, 0, 0] }],
    changedEnergy: [0, 0, 0],
    lateDirections: [],
    replicates: [],
    reflected: ENGINE_BANDS.map(() => new Float64Array()),
  };
  const [samples] = impulseResponse(echogram, 48000).channels;
  expectWithin(samples[480], 0.5, 1e-6);
  expectWithin(sum(samples.map((sample) => sample * sample)), 0.25, 1e-6);
});
