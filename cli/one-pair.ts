// The one pair that `capture` and `reference` measure.

import { openScenario } from "../analysis/capture/open-scenario.ts";
import { ENGINE_BAND_NAMES } from "../analysis/metrics/bands.ts";
import { withInterval } from "../analysis/metrics/format.ts";
import type { Echogram } from "../analysis/reference/reference.ts";
import { pairJson } from "../analysis/report/json.ts";
import { FIGURE_LABELS } from "../analysis/report/summary.ts";
import { textTable } from "../analysis/report/table.ts";
import { pairsOf, type Scenario, selectPairs } from "../analysis/scenario/scenario.ts";
import { frozenAt } from "../analysis/scenario/timeline.ts";
import { type ComparedFigure, intervalsOf, type PairMeasurement } from "../analysis/validation/measure.ts";
import { printJson, type ScenarioFlags } from "./options.ts";

export async function loadOnePair(file: string, { source, receiver }: ScenarioFlags): Promise<Scenario> {
  const scenario = await openScenario(file);
  const names = { source: source ?? scenario.sources[0].name, receiver: receiver ?? scenario.receivers[0].name };
  return frozenAt(selectPairs(scenario, names));
}

export function printPair(
  scenario: Scenario,
  measurement: PairMeasurement,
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
    ...measurement.map((band, i) =>
      withInterval(band[figure as ComparedFigure], intervalsOf(traced, figure as ComparedFigure)[i]),
    ),
  ]);
  console.log(`${scenario.name}, from ${pair.source.name} to ${pair.receiver.name}`);
  console.log(textTable([["", ...ENGINE_BAND_NAMES], ...rows]));
  console.log(`Wrote ${flags.out}`);
}
