// The check `steps`: the direct sound's level must change smoothly along a line, as across a shadow's border.
import { Vector3 } from "three";
import { BAND_CENTRES_HZ } from "../../../ts/shared/materials.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { frozenAt } from "../../scenario/timeline.ts";
import { atMost, type CheckOptions, type CheckOutput } from "./check-result.ts";
import { captureLossesDb, predictDirect } from "./direct-loss.ts";

export async function checkSteps(
  given: Scenario,
  check: CheckOf<"steps">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const scenario = frozenAt(given);
  const [source] = scenario.sources;
  const [from, line] = [new Vector3(...check.from), new Vector3(...check.to).sub(new Vector3(...check.from))];
  const pairs = Array.from({ length: Math.floor(line.length() / check.every_metres + 1e-6) + 1 }, (_, i) => {
    const position = line.clone().setLength(i * check.every_metres);
    return { source, receiver: { name: `${i}`, position: position.add(from).toArray() } };
  });
  const predictions = predictDirect(scenario, pairs);
  const losses = await captureLossesDb(scenario, pairs, predictions, options);
  const curve = (name: string, rows: number[][], band: number) => ({
    name,
    step: check.every_metres,
    values: rows.map((row) => -row[band]),
  });
  const expected = predictions.map(({ lossesDb }) => lossesDb);
  return {
    method: `The direct sound of “${source.name}” at ${pairs.length} places, ${check.every_metres} m apart.`,
    findings: BAND_CENTRES_HZ.map((hz, band) => {
      const stepDb = Math.max(...losses.slice(1).map((loss, i) => Math.abs(loss[band] - losses[i][band])));
      return atMost(`Largest step, ${hz} Hz`, "dB", stepDb, check.within_db);
    }),
    plots: BAND_CENTRES_HZ.map((hz, band) => ({
      title: `Level along the line, ${hz} Hz`,
      xUnit: "m",
      yUnit: "dB",
      curves: [curve("omni", losses, band), curve("reference", expected, band)],
    })),
  };
}
