import { describe, expect, test } from "vitest";
import { BIN_SECONDS } from "../../../analysis/reference/echogram.ts";
import { impulseResponse } from "../../../analysis/reference/impulse-response.ts";
import type { Echogram } from "../../../analysis/reference/reference.ts";
import { reportHtml } from "../../../analysis/report/html.ts";
import { closingText } from "../../../analysis/report/text.ts";
import { defineScenario } from "../../../analysis/scenario/load.ts";
import { DEFAULT_TOLERANCES, type Point, pairsOf } from "../../../analysis/scenario/scenario.ts";
import { atMost, shown } from "../../../analysis/validation/checks/check-result.ts";
import type { Comparison } from "../../../analysis/validation/compare.ts";
import { checkFigure } from "../../../analysis/validation/figure-check.ts";
import { measureCapture, measureEchogram, type PairMeasurement } from "../../../analysis/validation/measure.ts";
import { expectWithin, expectWithinPercent } from "../../within.ts";

const scenario = defineScenario({
  name: "<script>alert(1)</script>",
  geometry: [],
  sources: { "<b>": [0, 0, 0] },
  receivers: { ear: [3.43, 0, 0] },
});
const DECAYS_SECONDS = [1.2, 0.9, 0.6];

/** Exponential tails that start 1 ms after a direct sound of energy 1. */
function echogramOf(reflectedEnergy: number, decayScale = 1): Echogram {
  const reflected = DECAYS_SECONDS.map((seconds) => {
    const fall = 10 ** ((-6 * BIN_SECONDS) / (seconds * decayScale));
    return new Float64Array(1700).map((_, bin) => (bin > 10 ? reflectedEnergy * (1 - fall) * fall ** (bin - 11) : 0));
  });
  const arrivals = [{ seconds: 0.01, energy: [1, 1, 1], amplitude: [1, 1, 1], direction: [-1, 0, 0] as Point }];
  const direct = {
    directSeconds: 0.01,
    directIsClear: true,
    freeFieldEnergy: [1, 1, 1],
    changedEnergy: [0, 0, 0],
    arrivals,
  };
  return { ...pairsOf(scenario)[0], ...direct, lateDirections: [], replicates: [{}, {}, {}], reflected };
}

/** What a perfect renderer would record for eight pairs. */
function capturesOf(echogram: Echogram) {
  const freeField = impulseResponse(echogramOf(0), 24000);
  return Array.from({ length: 8 }, (_, seed) => ({
    ...echogram,
    freeField,
    response: impulseResponse(echogram, 24000, seed),
  }));
}

const measured = (echogram: Echogram) =>
  capturesOf(echogram).map((pair) => measureCapture(pair, echogram.directIsClear));
const eightOf = (echogram: Echogram): PairMeasurement[] => new Array(8).fill(measureEchogram(echogram));

describe("a perfect capture measures as its echogram", () => {
  test.for([
    { name: "a strong tail", echogram: echogramOf(100), db: 20 },
    { name: "a tail 20 dB under the direct sound", echogram: echogramOf(0.01), db: -20 },
    { name: "a hidden source", echogram: { ...echogramOf(0.1), directIsClear: false, arrivals: [] }, db: -10 },
  ])("$name", ({ echogram, db }) => {
    const [reference, capture] = [eightOf(echogram), measured(echogram)];
    for (const [band, check] of checkFigure("reflectedDb", reference, capture, [null, null, null]).entries()) {
      expectWithin(check.reference, db, 0.01);
      expectWithin(check.capture, db, band === 0 ? 1 : 0.3);
    }
    for (const [band, check] of checkFigure("lateDecaySeconds", reference, capture, [null, null, null]).entries()) {
      expectWithinPercent(check.reference, DECAYS_SECONDS[band], 0.1);
      expectWithinPercent(check.capture, DECAYS_SECONDS[band], band === 0 ? 4 : 2);
    }
  });
});

describe("the default bounds", () => {
  const reference = eightOf(echogramOf(1));
  const misses = (capture: PairMeasurement[]) =>
    [
      ...checkFigure("lateDecaySeconds", reference, capture, DEFAULT_TOLERANCES.lateDecayPercent),
      ...checkFigure("reflectedDb", reference, capture, DEFAULT_TOLERANCES.reflectedDb),
    ].flatMap(({ missed, figure, band }) => (missed ? [`${figure} ${band}`] : []));

  test("pass a tail 4 % long and 0.9 dB loud", () => {
    expect(misses(eightOf(echogramOf(1.23, 1.04)))).toEqual([]);
  });

  test("miss a tail 7 % short or 1.5 dB soft, except in the low band", () => {
    expect(misses(eightOf(echogramOf(1, 0.93)))).toEqual(["lateDecaySeconds mid", "lateDecaySeconds high"]);
    expect(misses(eightOf(echogramOf(0.71)))).toEqual(["reflectedDb mid", "reflectedDb high"]);
  });

  test("miss everything when one pair has no reflections", () => {
    expect(misses(reference.with(3, measureEchogram(echogramOf(0))))).toHaveLength(6);
  });
});

test("the report plots each band twice, plays each response, marks misses and keeps names as text", () => {
  const [echogram, captures] = [echogramOf(1), capturesOf(echogramOf(4))];
  const measurements = captures.map((pair) => measureCapture(pair, true));
  const checks = checkFigure("reflectedDb", eightOf(echogram), measurements, DEFAULT_TOLERANCES.reflectedDb);
  const comparison: Comparison = {
    scenario,
    reference: {
      echograms: [echogram],
      rayCount: 1,
      converged: false,
      uncertainty: { decayPercent: 3, levelDb: 0.1, windowDb: 0 },
    },
    referenceMeasurements: eightOf(echogram),
    takes: [{ name: "omni", captures, measurements, checks }],
    passed: false,
  };
  const html = reportHtml([{ scenario, comparisons: [comparison], checkResults: [], passed: false }]).replace(
    /base64,[^"]*/g,
    "",
  );
  const count = (text: string) => html.split(text).length - 1;
  expect(["<svg", "<polyline", "<audio", "MISS", "NOT CONVERGED"].map(count)).toEqual([6, 12, 2, 3, 1]);
  expect(html).not.toMatch(/<script|“<b>|NaN|Infinity/);
});

test("the summary has a row for each scenario, in which a figure that is NaN misses", () => {
  const results = Object.entries({ tight: -80, broken: Number.NaN }).map(([name, db]) => {
    const findings = [atMost("leak", "dB", db, -70), shown("not bounded", "dB", 3)];
    const [named, passed] = [{ ...scenario, name }, !findings[0].missed];
    const result = { scenario: named, type: "leak" as const, method: "", findings, passed };
    return { scenario: named, comparisons: [], checkResults: [result], passed };
  });
  expect(closingText(results).split("\n").slice(1)).toEqual([
    "tight     leak      1 of 1",
    "broken    leak      0 of 1 MISS",
    "",
    "1 of 2 checks missed, in broken.",
  ]);
});
