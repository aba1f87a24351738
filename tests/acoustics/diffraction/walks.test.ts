import { expect, test } from "vitest";
import { measureWalk, showMoment, WALKS } from "../../../tools/diffraction/walks.ts";

test.each(Object.keys(WALKS))("walking %s, no step is 2 dB more than the true one", async (name) => {
  for (const moment of await measureWalk(name))
    expect(Math.max(...moment.excessDb), showMoment(moment)).toBeLessThanOrEqual(2);
});
