// All that a scenario asks for: its responses at each shot, and its checks.
import { type CheckEntry, measuredCheck } from "../scenario/check-schema.ts";
import { type Pair, pairsOf, type Scenario } from "../scenario/scenario.ts";
import { momentsOf } from "../scenario/timeline.ts";
import { runTrial, type Trial } from "./checks/run-check.ts";
import { type CompareOptions, type Comparison, compareScenario } from "./compare.ts";

export interface Outcome {
  scenario: Scenario;
  comparisons: Comparison[];
  trials: Trial[];
  passed: boolean;
}

/** Measurements are shown even where no check bounds them. */
function checksOf(scenario: Scenario): CheckEntry[] {
  const { checks, measured } = scenario;
  const isMeasured = ({ source, receiver }: Pair) =>
    measured.some((pair) => pair.source === source.name && pair.receiver === receiver.name);
  const others = checks.filter(({ type }) => type !== "measured");
  if (!pairsOf(scenario).some(isMeasured)) return others;
  return others.length < checks.length ? checks : [...checks, measuredCheck.parse({ type: "measured" })];
}

/** `takes` overrides the scenario's own. Checks are of Earshot, so they are left out where only the stock player is taken. */
export async function examine(scenario: Scenario, options: CompareOptions = {}): Promise<Outcome> {
  const { takes = scenario.takes, ...captureOptions } = options;
  const comparisons: Comparison[] = [];
  for (const moment of scenario.comparesResponses ? momentsOf(scenario) : []) {
    comparisons.push(await compareScenario(moment, { ...captureOptions, takes }));
  }
  const trials: Trial[] = [];
  for (const check of takes.every((take) => take === "stock") ? [] : checksOf(scenario)) {
    trials.push(await runTrial(scenario, check, captureOptions));
  }
  return { scenario, comparisons, trials, passed: [...comparisons, ...trials].every(({ passed }) => passed) };
}
