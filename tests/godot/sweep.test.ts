// A slice of `npm run sweep`.
import { expect, test } from "vitest";
import { judge, missText, summaryText } from "../../tools/sweep/judge.ts";
import { playSweep } from "../../tools/sweep/play.ts";

test("in rooms, in a street and on terrain, no sound in sight leaves its bounds (seed 1)", async () => {
  const verdicts = (await playSweep({ seed: 1, levels: [0, 1, 2], rounds: 2, walks: 1 })).map(judge);
  console.info(summaryText(verdicts));
  expect(verdicts).toHaveLength(81);
  expect(verdicts.filter(({ passed }) => !passed).map(missText)).toEqual([]);
});
