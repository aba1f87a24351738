import { ENGINE_BAND_NAMES } from "../analyzer/bands.ts";
import type { Figure, Measurement } from "../compare/measure.ts";
import { pairJson } from "../report/json.ts";
import { FIGURE_LABELS, formatNumber } from "../report/summary.ts";
import { textTable } from "../report/text.ts";
import { pairsOf, type Scenario } from "../scenario/scenario.ts";
import { printJson, type ScenarioFlags } from "./options.ts";

/** What `capture` and `reference` print about their one pair. */
export function printPair(scenario: Scenario, measurement: Measurement, flags: ScenarioFlags, moreJson: object): void {
  const [pair] = pairsOf(scenario);
  if (flags.json) {
    printJson({
      name: scenario.name,
      out: flags.out,
      bands: ENGINE_BAND_NAMES,
      ...pairJson(pair, measurement),
      ...moreJson,
    });
    return;
  }
  const rows = Object.entries(FIGURE_LABELS).map(([figure, label]) => [
    label,
    ...measurement.map((band) => formatNumber(band[figure as Figure])),
  ]);
  console.log(`${scenario.name}, from ${pair.source.name} to ${pair.receiver.name}`);
  console.log(textTable([["", ...ENGINE_BAND_NAMES], ...rows]));
  console.log(`Wrote ${flags.out}`);
}
