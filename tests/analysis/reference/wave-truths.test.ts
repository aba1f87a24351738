// The reference's diffraction against exact solutions and the wave solver, which share no code with it.
import { expect, test } from "vitest";
import { FAMILIES, figuresOf, measureFamily } from "../../../tools/diffraction/accuracy.ts";
import { referenceSubject } from "../../../tools/diffraction/reference-subject.ts";
import { BODIES, measureTessellation, showSpread } from "../../../tools/diffraction/tessellation.ts";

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
