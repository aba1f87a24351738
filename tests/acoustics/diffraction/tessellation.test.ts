import { expect, test } from "vitest";
import { engineSubject } from "../../../tools/diffraction/engine-subject.ts";
import { BODIES, measureTessellation, showSpread } from "../../../tools/diffraction/tessellation.ts";

test.each(Object.keys(BODIES))("a %s is the same within 2 dB as a primitive, a hull and any mesh", async (body) => {
  for (const spread of await measureTessellation(engineSubject, body))
    expect(Math.max(...spread.spreadDb), showSpread(spread)).toBeLessThanOrEqual(2);
});
