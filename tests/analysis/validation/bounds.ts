import { expect } from "vitest";
import { countChecks } from "../../../analysis/report/summary.ts";
import { outcomeText } from "../../../analysis/report/text.ts";
import type { Scenario } from "../../../analysis/scenario/scenario.ts";
import type { CompareOptions } from "../../../analysis/validation/compare.ts";
import { examine } from "../../../analysis/validation/validate-scenario.ts";

/** Fails with the whole table of figures. */
export async function expectWithinBounds(scenario: Scenario, options?: CompareOptions): Promise<void> {
  const outcome = await examine(scenario, options);
  const table = outcomeText(outcome);
  for (const { reference } of outcome.comparisons) expect(reference.converged, table).toBe(true);
  expect(countChecks([outcome]).bounded, table).toBeGreaterThan(0);
  expect(outcome.passed, table).toBe(true);
}
