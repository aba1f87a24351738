// The checks on the envelope, with responses whose shape is known.
import { describe, expect, test } from "vitest";
import { DecayRanges } from "../../../analysis/metrics/decay.ts";
import { airLossDbPerMetre } from "../../../analysis/reference/air-absorption.ts";
import { BIN_SECONDS } from "../../../analysis/reference/echogram.ts";
import { impulseResponse } from "../../../analysis/reference/impulse-response.ts";
import type { Echogram } from "../../../analysis/reference/reference.ts";
import { TracedSpectrum } from "../../../analysis/reference/spectrum.ts";
import { buildUpPlots, envelopeTables, octavePlots } from "../../../analysis/report/envelope.ts";
import { plotSvg } from "../../../analysis/report/plot.ts";
import { defineScenario } from "../../../analysis/scenario/load.ts";
import { DEFAULT_ENVELOPE_BOUNDS, pairsOf } from "../../../analysis/scenario/scenario.ts";
import { dbToEnergy } from "../../../analysis/signal/series.ts";
import { expectedLevelsDb } from "../../../analysis/validation/checks/walk.ts";
import { isContinuous, pairsNeeded } from "../../../analysis/validation/envelope/continuous-decay.ts";
import { checkEnvelope } from "../../../analysis/validation/envelope/envelope-checks.ts";
import { envelopeOfCapture, envelopeOfEchogram } from "../../../analysis/validation/envelope/pair-envelope.ts";
import { repeatsNeeded } from "../../../analysis/validation/envelope/repeats.ts";
import { OCTAVE_CENTRES_HZ } from "../../../ts/shared/constants.ts";
import { BAND_CENTRES_HZ } from "../../../ts/shared/materials.ts";
import { expectWithin } from "../../within.ts";

const FIELD = { geometry: [], sources: { a: [0, 0, 0] }, receivers: { b: [3.43, 0, 0] } };
const scenario = defineScenario(FIELD);
const RATE_HZ = 32000;
const DIRECT_BIN = 10;
/** Thirds of an octave, in which a perfect renderer's decay changes smoothly with frequency. */
const THIRDS_HZ = Array.from({ length: 22 }, (_, i) => 100 * 2 ** (i / 3));

/** Energy per bin, against the direct sound, at a time after it. The air is added. */
type Shape = (seconds: number) => number;
const slope =
  (decaySeconds: number, energy: number, from = 0.002): Shape =>
  (seconds) =>
    seconds < from ? 0 : energy * (13.8 / decaySeconds) * BIN_SECONDS * 10 ** ((-6 * (seconds - from)) / decaySeconds);
const plus =
  (a: Shape, b: Shape): Shape =>
  (seconds) =>
    a(seconds) + b(seconds);
const binsOf = (shape: Shape) => new Float64Array(1300).map((_, bin) => shape(bin * BIN_SECONDS));

const ROOM = slope(1, 10);
const CLIFF = plus(slope(0.04, 0.3), slope(0.3, 0.01, 0.4));

function tracedAt(centresHz: readonly number[], shape: Shape): Echogram {
  const ones = centresHz.map(() => 1);
  const reflected = centresHz.map((hz) => {
    const lossDbPerSecond = 343 * airLossDbPerMetre(scenario.air, hz);
    return new Float64Array(1300).map((_, bin) => {
      const seconds = (bin - DIRECT_BIN) * BIN_SECONDS;
      return shape(seconds) * dbToEnergy(-lossDbPerSecond * seconds);
    });
  });
  const directSeconds = DIRECT_BIN * BIN_SECONDS;
  return {
    ...pairsOf(scenario)[0],
    directSeconds,
    directIsClear: true,
    freeFieldEnergy: ones,
    arrivals: [{ seconds: directSeconds, energy: ones, amplitude: ones, direction: [-1, 0, 0] }],
    changedEnergy: ones.map(() => 0),
    lateDirections: [],
    replicates: [],
    reflected,
  };
}

function referenceOf(shape: Shape): Echogram {
  const octaves = tracedAt(OCTAVE_CENTRES_HZ, shape);
  const spectrum = new TracedSpectrum(octaves.reflected, OCTAVE_CENTRES_HZ, scenario.air);
  return { ...tracedAt(BAND_CENTRES_HZ, shape), octaves: { ...octaves, spectrum } };
}

const eightOf = (shape: Shape) => new Array(8).fill(envelopeOfEchogram(referenceOf(shape)));
const freeField = impulseResponse(
  tracedAt(BAND_CENTRES_HZ, () => 0),
  RATE_HZ,
);

function rendered(shape: Shape) {
  const echogram = referenceOf(shape);
  return Array.from({ length: 8 }, (_, seed) => {
    const response = impulseResponse(tracedAt(THIRDS_HZ, shape), RATE_HZ, seed, THIRDS_HZ);
    return envelopeOfCapture({ ...echogram, response, freeField }, echogram);
  });
}

const nameOf = ({ figure, window_s, band }: ReturnType<typeof checkEnvelope>[number]) =>
  `${window_s ? 1000 * window_s[0] : figure} ${band}`;
const checked = (wanted: Shape, found: Shape) =>
  checkEnvelope([eightOf(wanted), eightOf(found)], DEFAULT_ENVELOPE_BOUNDS);
const midMisses = (wanted: Shape, found: Shape) =>
  checked(wanted, found).flatMap((check) => (check.missed && /^(mid|1000)/.test(check.band) ? nameOf(check) : []));

test.for([
  { name: "a room", shape: ROOM, figures: 3 * (5 + 2 + 1) + 7 },
  { name: "a cliff", shape: CLIFF, figures: 3 * (2 + 2) },
])("a perfect capture of $name keeps to half of every bound", ({ shape, figures }) => {
  const checks = checkEnvelope([eightOf(shape), rendered(shape)], DEFAULT_ENVELOPE_BOUNDS);
  expect(checks.length).toBeGreaterThanOrEqual(figures);
  for (const check of checks) if (check.bound) expectWithin(check.difference, 0, check.bound / 2, nameOf(check));
});

test("an even slope has the windows, the clarity and the decay that follow on paper", () => {
  const figures = new Map(checked(ROOM, ROOM).map((check) => [nameOf(check), check.reference]));
  const left = (seconds: number) => 10 ** (-6 * (seconds - 0.002));
  expectWithin(figures.get("80 low") ?? null, 10 * Math.log10(left(0.08) - left(0.16)), 0.1);
  expectWithin(figures.get("C50_dB low") ?? null, 10 * Math.log10((11 - 10 * left(0.05)) / (10 * left(0.05))), 0.1);
  expectWithin(figures.get("T30_s 125 Hz") ?? null, 1, 0.01);
  expect(figures.has("640 low")).toBe(false);
});

describe("with the right total, it still misses", () => {
  test("a wash that fills the silence before an echo", () => {
    expect(midMisses(CLIFF, plus(slope(0.04, 0.3), slope(1, 0.01, 0.08)))).toEqual(["80 mid", "160 mid", "320 mid"]);
  });

  test("a hole before the tail", () => {
    expect(midMisses(ROOM, slope(1, 10, 0.04))).toEqual(expect.arrayContaining(["15 mid", "C50_dB mid", "C80_dB mid"]));
  });

  test("a decay that is 6 % short, and not one that is 4 % short", () => {
    expect(midMisses(ROOM, slope(0.94, 10))).toEqual(["T30_s 1000 Hz"]);
    expect(midMisses(ROOM, slope(0.96, 10))).toEqual([]);
  });
});

test("silence misses every bound, and nothing misses where there are none", () => {
  const sides: Parameters<typeof checkEnvelope>[0] = [eightOf(ROOM), eightOf(() => 0)];
  for (const { bound, missed } of checkEnvelope(sides, DEFAULT_ENVELOPE_BOUNDS)) expect(missed).toBe(bound !== null);
  expect(checkEnvelope(sides).some(({ missed }) => missed)).toBe(false);
});

test.for([
  { name: "one slope", shape: ROOM, is: true },
  { name: "two slopes", shape: plus(slope(0.2, 1), slope(1.2, 0.02)), is: true },
  { name: "a swell", shape: (seconds: number) => ROOM(seconds) - slope(0.3, 3)(seconds), is: true },
  { name: "an echo after silence", shape: CLIFF, is: false },
  { name: "one arrival over a faint tail", shape: plus((seconds) => Number(seconds === 0), slope(1, 0.01)), is: false },
])("the decay of $name is continuous: $is", ({ shape, is }) => {
  expect(isContinuous(binsOf(shape), DecayRanges.t30)).toBe(is);
});

test("a short decay takes more pairs", () => {
  const counts = [1, 0.25, 0.1].map((seconds) =>
    pairsNeeded(eightOf(slope(seconds, 10)), DEFAULT_ENVELOPE_BOUNDS.t30Percent),
  );
  expect(counts).toEqual([8, 15, 32]);
});

test("a scenario has bounds on its envelope only if it asks", () => {
  const envelope = { window_db: [6, 3, null], t30_percent: null };
  expect(scenario.tolerances.envelope).toBeUndefined();
  expect(defineScenario({ ...FIELD, tolerances: { envelope } }).tolerances.envelope).toEqual({
    ...DEFAULT_ENVELOPE_BOUNDS,
    windowDb: [6, 3, null],
    t30Percent: new Array(7).fill(null),
  });
});

test("the report marks each miss, and plots both sides in each octave and band", () => {
  const envelope = { reference: eightOf(CLIFF), capture: eightOf(ROOM), checks: checked(CLIFF, ROOM) };
  const marked = envelopeTables(envelope)
    .flat(2)
    .filter(({ text }) => text.endsWith("MISS"));
  expect(marked).toHaveLength(envelope.checks.filter(({ missed }) => missed).length);
  const svg = [...octavePlots(envelope), ...buildUpPlots(envelope)].map(plotSvg).join("");
  expect(svg.match(/<polyline/g)).toHaveLength(2 * (7 + 3));
  expect(svg).not.toMatch(/NaN|Infinity/);
});

test("in a walk, a tail is heard where the listener is by then", () => {
  const heard = (energy: number) => [
    { ...referenceOf(() => 0), reflected: new Array(3).fill(new Float64Array(2000).fill(energy)) },
  ];
  // The first shot rings evenly for two seconds, and by the second the listener is out of its reach.
  const stations = [[1], [0, 0.01], [0, 0.01]].map((energies, i) => ({
    atSeconds: i,
    echograms: new Map(energies.map((energy, shot) => [shot, heard(energy)])),
  }));
  const [[first], [second]] = expectedLevelsDb(stations, [0, 1]);
  expectWithin(first, 10 * Math.log10(500), 0.01);
  expectWithin(second, 10 * Math.log10(20), 0.01);
});

test("shots are repeated only where T30 hangs on a faint tail", () => {
  const repeatsFor = (shape: Shape) => repeatsNeeded(eightOf(shape), DEFAULT_ENVELOPE_BOUNDS);
  expect(repeatsFor(ROOM)).toBe(1);
  expect(repeatsFor(plus(slope(0.2, 10), slope(1.5, 0.007)))).toBeGreaterThan(1);
});
