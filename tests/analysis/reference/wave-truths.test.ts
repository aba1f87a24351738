// The reference's diffraction against exact solutions and the wave solver, which share no code with it.
import { expect, test } from "vitest";
import { FAMILIES, figuresOf, measureFamily } from "../../../tools/diffraction/accuracy.ts";
import { referenceSubject } from "../../../tools/diffraction/reference-subject.ts";

const SEEDS = 3;

test.for(Object.keys(FAMILIES))(
  "%s: 90 % of cases are within 3, 3 and 5 dB, and none is over 8 dB",
  { timeout: 600_000 },
  async (family) => {
    const { shareWithin, worstErrorDb } = figuresOf(await measureFamily(referenceSubject, family, SEEDS));
    expect(shareWithin).toBeGreaterThanOrEqual(0.9);
    expect(worstErrorDb).toBeLessThanOrEqual(8);
  },
);
