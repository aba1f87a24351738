import { ENGINE_BAND_NAMES } from "../analyzer/bands.ts";
import { type Figure, intervalsOf, type Measurement } from "../compare/measure.ts";
import type { Echogram } from "../reference/reference.ts";
import { pairJson } from "../report/json.ts";
import { FIGURE_LABELS, withInterval } from "../report/summary.ts";
import { textTable } from "../report/text.ts";
import { pairsOf, type Scenario } from "../scenario/scenario.ts";
import { printJson, type ScenarioFlags } from "./options.ts";

/** What `capture` and `reference` print about their one pair. */
export function printPair(
  scenario: Scenario,
  measurement: Measurement,
  flags: ScenarioFlags,
  moreJson: object,
  traced: Echogram[] = [],
): void {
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
    ...measurement.map((band, i) => withInterval(band[figure as Figure], intervalsOf(traced, figure as Figure)[i])),
  ]);
  console.log(`${scenario.name}, from ${pair.source.name} to ${pair.receiver.name}`);
  console.log(textTable([["", ...ENGINE_BAND_NAMES], ...rows]));
  console.log(`Wrote ${flags.out}`);
}
