import { expect, test } from "vitest";
import { root } from "../../tools/paths.ts";
import { runChecked } from "../../tools/process.ts";
import { judgeTour } from "../../tools/tour/judge.ts";
import { recordTour } from "../../tools/tour/record.ts";

const AREAS = ["plaza", "house", "club", "cathedral", "street", "cave", "pool", "greenhouse", "range"];

test("the demo builds, and its tour is heard in every area with no fault", async () => {
  await runChecked(process.execPath, ["tools/run.mjs", "tools/demo.ts", "--no-open"], { cwd: root });
  const { stops, faults } = judgeTour(await recordTour({ framesPerSecond: 10 }));
  expect(faults).toEqual([]);
  expect(stops.map(({ name }) => name)).toEqual(AREAS);
});
