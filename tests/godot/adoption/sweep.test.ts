// A slice of `npm run sweep`.
import { expect, test } from "vitest";
import { judgeSound, missText, summaryText } from "../../../tools/sweep/judge.ts";
import { playSweep } from "../../../tools/sweep/play.ts";
import { USUAL_TAPS } from "../../../ts/acoustics/scheduler/quality.ts";

test("in rooms, in a street and on terrain, no sound in sight leaves its bounds (seed 1)", async () => {
  // Pinned, so that a busy machine does not have the renderer shed taps in the middle of a walk.
  const settings = { taps: USUAL_TAPS, hrirs: 0 };
  const verdicts = (await playSweep({ seed: 1, levels: [0, 1, 2], rounds: 2, walks: 1, settings })).map(judgeSound);
  console.info(summaryText(verdicts));
  expect(verdicts).toHaveLength(54);
  expect(verdicts.filter(({ passed }) => !passed).map(missText)).toEqual([]);
});
