// Runs all that a scenario asks for: the comparison of its responses at each shot, and its checks.
import { type CheckEntry, measuredCheck } from "../scenario/check-schema.ts";
import { type Pair, pairsOf, type Scenario } from "../scenario/scenario.ts";
import { momentsOf } from "../scenario/timeline.ts";
import { type CheckResult, runCheck } from "./checks/run-check.ts";
import { type CompareOptions, type Comparison, compareScenario } from "./compare.ts";

export interface ScenarioResult {
  scenario: Scenario;
  comparisons: Comparison[];
  checkResults: CheckResult[];
  passed: boolean;
}

/** A real room's measurements are shown even where no check bounds them. */
function checksOf(scenario: Scenario): CheckEntry[] {
  const { checks, measured } = scenario;
  const isMeasured = ({ source, receiver }: Pair) =>
    measured.some((pair) => pair.source === source.name && pair.receiver === receiver.name);
  const others = checks.filter(({ type }) => type !== "measured");
  if (!pairsOf(scenario).some(isMeasured)) return others;
  return others.length < checks.length ? checks : [...checks, measuredCheck.parse({ type: "measured" })];
}

/** `takes` overrides the scenario's own. Checks are of Earshot, so they are left out where only the stock player is taken. */
export async function validateScenario(scenario: Scenario, options: CompareOptions = {}): Promise<ScenarioResult> {
  const { takes = scenario.takes, ...captureOptions } = options;
  const comparisons: Comparison[] = [];
  for (const moment of scenario.comparesResponses ? momentsOf(scenario) : []) {
    comparisons.push(await compareScenario(moment, { ...captureOptions, takes }));
  }
  const checkResults: CheckResult[] = [];
  for (const check of takes.every((take) => take === "stock") ? [] : checksOf(scenario)) {
    checkResults.push(await runCheck(scenario, check, captureOptions));
  }
  return {
    scenario,
    comparisons,
    checkResults,
    passed: [...comparisons, ...checkResults].every(({ passed }) => passed),
  };
}
