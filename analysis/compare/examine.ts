// All that a scenario asks for: its responses at each shot, and its checks.
import type { Scenario } from "../scenario/scenario.ts";
import { momentsOf } from "../scenario/timeline.ts";
import { runTrial, type Trial } from "../trials/run-trial.ts";
import { type CompareOptions, type Comparison, compareScenario } from "./compare.ts";

export interface Outcome {
  scenario: Scenario;
  comparisons: Comparison[];
  trials: Trial[];
  passed: boolean;
}

/** `takes` overrides the scenario's own. Checks are of Earshot, so they are left out where only the stock player is taken. */
export async function examine(scenario: Scenario, options: CompareOptions = {}): Promise<Outcome> {
  const { takes = scenario.takes, ...captureOptions } = options;
  const comparisons: Comparison[] = [];
  for (const moment of scenario.comparesResponses ? momentsOf(scenario) : []) {
    comparisons.push(await compareScenario(moment, { ...captureOptions, takes }));
  }
  const trials: Trial[] = [];
  for (const check of takes.every((take) => take === "stock") ? [] : scenario.checks) {
    trials.push(await runTrial(scenario, check, captureOptions));
  }
  return { scenario, comparisons, trials, passed: [...comparisons, ...trials].every(({ passed }) => passed) };
}
