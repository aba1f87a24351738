import { expect, test } from "vitest";
import { openScenario } from "../../../analysis/capture/open-scenario.ts";
import { figureRows, levelDb, verdictOf } from "../../../analysis/report/first-run/figures.ts";
import { firstRunHtml } from "../../../analysis/report/first-run/html.ts";
import { testSceneFile } from "../../../analysis/scenario/test-scenes.ts";
import { FIRST_RUN_SCENES, runScene } from "../../../analysis/validation/first-run.ts";
import type { BandMeasurement } from "../../../analysis/validation/measure.ts";
import { expectWithin } from "../../within.ts";

test("a scene of `npm start` shows Earshot with the reference, the stock player without a room, and three clips", async () => {
  const [bathroom] = FIRST_RUN_SCENES;
  const result = await runScene(bathroom, await openScenario(testSceneFile(bathroom.name)));
  const [, times, , middle] = figureRows(result).map(([, ...cells]) => cells.map(({ text }) => text));
  const [[referenceSeconds, seconds], [referenceDb, db]] = [times, middle].map((row) => row.map(Number.parseFloat));
  expectWithin(seconds / referenceSeconds, 1, 0.05);
  expectWithin(db, referenceDb, 1);
  expect([times[2], middle[2]]).toEqual(["none", "0.0 dB"]);
  expect(verdictOf([result])).toContain("all 36 checks are within");
  const page = firstRunHtml([result]);
  expect(page.match(/<audio /g)).toHaveLength(3);
  expect(page.match(/class="wall"/g)).toHaveLength(4);
  expect(page.replace(/base64,[^"]*/g, "")).not.toMatch(/NaN|Infinity|undefined/);
});

test("a level counts the direct sound only where it is not hidden", () => {
  const pair = [{ reflectedDb: 0 } as BandMeasurement];
  expect([true, false].map((isClear) => levelDb([pair], 0, () => isClear))).toEqual([expect.closeTo(3.01, 2), 0]);
});
