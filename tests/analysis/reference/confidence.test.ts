import { expect, test, vi } from "vitest";
import { roomFigures } from "../../../analysis/reference/echogram.ts";
import { type Echogram, intervalOf, traceReference } from "../../../analysis/reference/reference.ts";
import { mediaOf } from "../../../analysis/reference/trace-input.ts";
import { defineScenario } from "../../../analysis/scenario/load.ts";
import { mean } from "../../../analysis/signal/series.ts";
import { measureEchogram } from "../../../analysis/validation/measure.ts";
import { ProgressBar } from "../../../support/progress.ts";
import { expectWithin, expectWithinPercent } from "../../within.ts";

const room = defineScenario({
  geometry: [{ type: "room", min: [0, 0, 0], size: [6, 3, 4], material: "walls" }],
  bands_hz: [125, 500, 1000, 4000],
  materials: { walls: { absorption: [0.2, 0.3, 0.4, 0.25], scattering: 0.5 } },
  sources: { a: [1.5, 1.2, 1.3] },
  receivers: { b: [4, 1.5, 2.2] },
  measured: { "a b": { T30_s: [1, null, 1, 1], C80_dB: "loud" }, note: "anything" },
});

test("the interval of a short trace holds the limit about 19 times in 20", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const traces: Echogram[][] = [];
  for (let seed = 0; seed < 40; seed++)
    traces.push((await traceReference(room, { seed, rayCount: 1024, cache: false })).echograms);
  for (const figure of ["lateDecaySeconds", "reflectedDb"] as const) {
    const errors = [0, 1, 2].flatMap((band) => {
      const values = traces.map(([pair]) => measureEchogram(pair)[band][figure] ?? Number.NaN);
      return values.map((value, i) => Math.abs(value - mean(values)) / (intervalOf(traces[i], band, figure) ?? 0));
    });
    expect(errors.filter((error) => error <= 1).length / errors.length).toBeGreaterThan(0.88);
    // Half as wide, it should hold about 7 in 10.
    expect(errors.filter((error) => error <= 0.5).length / errors.length).toBeLessThan(0.85);
  }
});

test("it traces the rays that are asked for", async () => {
  expect((await traceReference(room, { rayCount: 4096, cache: false })).rayCount).toBe(4096);
});

test("in the file's own bands, materials are as given", () => {
  expect(mediaOf(room, [500, 1000, 8000]).map(({ absorption }) => absorption[0])).toEqual([0.3, 0.4, 0.25]);
});

test("measurements that can be compared are picked out of whatever else is there", () => {
  expect(room.measured).toEqual([{ source: "a", receiver: "b", figures: { T30_s: [1, null, 1, 1] } }]);
});

test("an exponential echogram has the figures that follow on paper", () => {
  const tail = Float64Array.from({ length: 3000 }, (_, bin) => (bin < 20 ? 0 : 10 ** ((-6 * (bin - 20)) / 1500)));
  const figures = roomFigures(tail, []);
  for (const figure of ["EDT_s", "T20_s", "T30_s"] as const) expectWithinPercent(figures[figure], 1.5, 0.1);
  expectWithin(figures.C80_dB, 10 * Math.log10(10 ** ((6 * 0.08) / 1.5) - 1), 0.01);
});

test("the progress bar never goes back, and is drawn only on a terminal", () => {
  const drawn = (isTTY: boolean) => {
    const writes: string[] = [];
    const bar = new ProgressBar("Tracing", { isTTY, write: (text) => writes.push(String(text)) > 0 });
    for (const share of [0.5, 0.25, 1]) bar.show(share);
    return writes.map((text) => /\d+ %/.exec(text)?.[0]);
  };
  expect(drawn(true)).toEqual(["0 %", "50 %", "50 %", "100 %"]);
  expect(drawn(false)).toEqual([]);
});
