// The check `direct`: the direct sound's loss in each band, against the reference.
import { BAND_CENTRES_HZ } from "../../../ts/shared/materials.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import { pairName, pairsOf, type Scenario } from "../../scenario/scenario.ts";
import { frozenAt } from "../../scenario/timeline.ts";
import { sum } from "../../signal/series.ts";
import { type CheckOptions, type CheckOutput, within } from "./check-result.ts";
import { captureLossesDb, predictDirect } from "./direct-loss.ts";

export async function checkDirect(
  given: Scenario,
  check: CheckOf<"direct">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const scenario = frozenAt(given);
  const pairs = pairsOf(scenario);
  const predictions = predictDirect(scenario, pairs);
  const losses = await captureLossesDb(scenario, pairs, predictions, options);
  const perBand = (label: string, found: number[], expected: number[]) =>
    BAND_CENTRES_HZ.map((hz, band) => within(`${label}, ${hz} Hz`, "dB", found[band], expected[band], check.within_db));
  const sums = scenario.sources.flatMap((source) => {
    const lossAt = (name: string) => losses[pairs.findIndex((p) => p.source === source && p.receiver.name === name)];
    // A sum is left out where `--receiver` has left out one of its terms.
    return check.sums
      .filter(({ receiver, of }) => [receiver, ...of].every(lossAt))
      .flatMap(({ receiver, of, plus_db }) => {
        const terms = plus_db === 0 ? of : [...of, `${plus_db} dB`];
        const expected = BAND_CENTRES_HZ.map((_, band) => plus_db + sum(of.map((name) => lossAt(name)[band])));
        return perBand(`${receiver} = ${terms.join(" + ")}`, lossAt(receiver), expected);
      });
  });
  return {
    method:
      "The direct sound's loss against the free field, with early reflections and reverb off, beside the reference's.",
    findings: [...pairs.flatMap((pair, i) => perBand(pairName(pair), losses[i], predictions[i].lossesDb)), ...sums],
  };
}
