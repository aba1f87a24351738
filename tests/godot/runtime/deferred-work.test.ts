import { expect, test } from "vitest";
import { DeferredWork } from "../../../ts/godot/runtime/deferred-work.ts";

test("deferred work skips full frames, up to its limit", () => {
  let spentMs = 0;
  const work = new DeferredWork({ isUnder: (limitMs) => spentMs < limitMs }, { ms: 3, maxWaitFrames: 2 });
  const ran = [1, 5, 1, 5, 5, 5, 5, 1].map((milliseconds) => {
    spentMs = milliseconds;
    return work.mayRun();
  });
  expect(ran).toEqual([true, false, true, false, false, true, false, true]);
  expect([true, true, true].map((isFrameTaken) => work.mayRun(isFrameTaken))).toEqual([false, false, true]);
});
