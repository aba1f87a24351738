import { expect } from "vitest";
import { countChecks } from "../../../analysis/report/summary.ts";
import { scenarioResultText } from "../../../analysis/report/text.ts";
import type { Scenario } from "../../../analysis/scenario/scenario.ts";
import type { CompareOptions } from "../../../analysis/validation/compare.ts";
import { validateScenario } from "../../../analysis/validation/validate-scenario.ts";

/** Fails with the whole table of figures. */
export async function expectWithinBounds(scenario: Scenario, options?: CompareOptions): Promise<void> {
  const result = await validateScenario(scenario, options);
  const table = scenarioResultText(result);
  for (const { reference } of result.comparisons) expect(reference.converged, table).toBe(true);
  expect(countChecks([result]).bounded, table).toBeGreaterThan(0);
  expect(result.passed, table).toBe(true);
}
