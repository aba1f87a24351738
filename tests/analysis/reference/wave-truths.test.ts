// The reference's diffraction against exact solutions and the wave solver, which share no code with it.
import { expect, test } from "vitest";
import { solveCached } from "../../../analysis/wave/cache.ts";
import type { Point2, Point3 } from "../../../analysis/wave/points.ts";
import { FAMILIES, figuresOf, meanLossDb, measureFamily } from "../../../tools/diffraction/accuracy.ts";
import { referenceSubject } from "../../../tools/diffraction/reference-subject.ts";
import type { Shape } from "../../../tools/diffraction/shapes.ts";
import { BODIES, measureTessellation, showSpread } from "../../../tools/diffraction/tessellation.ts";
import { expectWithin } from "../../within.ts";

/** As many as the study has by default, so that the two share the solver's cache. */
const SEEDS = 4;

test.for(Object.keys(FAMILIES))(
  "%s: nine cases in ten are within 3, 3 and 5 dB, and none is over 8 dB",
  async (family) => {
    const { shareWithin, worstErrorDb } = figuresOf(await measureFamily(referenceSubject, family, SEEDS));
    expect(shareWithin).toBeGreaterThanOrEqual(0.9);
    expect(worstErrorDb).toBeLessThanOrEqual(8);
  },
);

test.for(Object.keys(BODIES))("a %s is within 2 dB in all its forms", async (body) => {
  for (const spread of await measureTessellation(referenceSubject, body))
    expect(Math.max(...spread.spreadDb), showSpread(spread)).toBeLessThanOrEqual(2);
});

test("a broad crest with ripples, which a path skims again and again, is within 5 dB", async () => {
  const heightAt = (x: number) => 3 * Math.cos(Math.min(Math.abs(x), 20) / 13) + 0.12 * Math.sin(1.5 * x);
  const outline = Array.from({ length: 81 }, (_, i): Point2 => [i - 40, heightAt(i - 40)]);
  const row = outline.map(([, y]) => y);
  const source: Point3 = [-16, heightAt(-16) + 1, 0];
  const listeners = [1.1, 1.3, 1.5].map((above): Point3 => [15, heightAt(15) + above, 0]);
  const truths = solveCached({
    solids: [[...outline, [40, -2], [-40, -2]]],
    source: [source[0], source[1]],
    receivers: listeners.map(([x, y]) => ({ position: [x, y], longestPathMetres: 32.5 })),
  });
  const map: Shape = { kind: "heightMap", heights: row.flatMap(() => row), width: row.length, cellMetres: 1 };
  const lossDb = meanLossDb(await referenceSubject.hear([map], source, listeners));
  for (const [band, trueDb] of meanLossDb(truths).entries()) expectWithin(lossDb[band], trueDb, 5);
});
