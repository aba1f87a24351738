import { expect, test } from "vitest";
import { Chore } from "../../../ts/godot/runtime/deferred-work.ts";

test("a chore gives way to full frames until its patience ends", () => {
  let spentMs = 0;
  const chore = new Chore({ isUnder: (limitMs) => spentMs < limitMs }, { ms: 3, patienceFrames: 2 });
  const ran = [1, 5, 1, 5, 5, 5, 5, 1].map((milliseconds) => {
    spentMs = milliseconds;
    return chore.mayRun();
  });
  expect(ran).toEqual([true, false, true, false, false, true, false, true]);
  expect([true, true, true].map((isFrameTaken) => chore.mayRun(isFrameTaken))).toEqual([false, false, true]);
});
