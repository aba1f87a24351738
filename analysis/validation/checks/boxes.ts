// The check `boxes`: a voxel grid must sound like the same shape built of box colliders.
import { captureScenario } from "../../capture/capture.ts";
import { Surfaces } from "../../reference/surfaces.ts";
import { traceGeometryOf } from "../../reference/trace-input.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { frozenAt } from "../../scenario/timeline.ts";
import { withoutVoxels } from "../../scenario/voxels.ts";
import { withEnoughPairs } from "../enough-pairs.ts";
import { checkFigure } from "../figure-check.ts";
import { measureCapture } from "../measure.ts";
import { boundScaleOf, type CheckOptions, type CheckOutput, within } from "./check-result.ts";

export async function checkBoxes(
  given: Scenario,
  check: CheckOf<"boxes">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const scenario = withEnoughPairs(frozenAt(given, check.at));
  const surfaces = new Surfaces(traceGeometryOf(scenario));
  const measure = async (built: Scenario) =>
    (await captureScenario(built, options)).map((pair) => measureCapture(pair, surfaces.hasLineOfSight(pair)));
  const [voxels, boxes] = [
    await measure(scenario),
    await measure({ ...scenario, pieces: withoutVoxels(scenario.pieces) }),
  ];
  const figures = [
    ["lateDecaySeconds", "Late decay", "%", check.within_percent],
    ["reflectedDb", "Reflected level", "dB", check.within_db],
  ] as const;
  return {
    method: `As at ${check.at} s: the voxels less the same shape built of box colliders. Mean of ${voxels.length} pairs.`,
    findings: figures.flatMap(([figure, label, unit, bound]) =>
      checkFigure(figure, boxes, voxels, [null, null, null]).map(({ band, difference }, index) =>
        within(`${label}, ${band}`, unit, difference ?? Number.NaN, 0, boundScaleOf(index) * bound),
      ),
    ),
  };
}
