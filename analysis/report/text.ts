// The results of scenarios as text for the terminal.
import type { ScenarioResult } from "../validation/validate-scenario.ts";
import { envelopeTables, tailRows } from "./envelope.ts";
import { checkRows, comparisonRows, describeReference, overviewRows, verdict } from "./summary.ts";
import { type Cell, textTable } from "./table.ts";

function cellTable(rows: Cell[][]): string {
  return textTable(rows.map((row) => row.map((cell) => cell.text)));
}

export function closingText(results: ScenarioResult[]): string {
  return `${results.length > 1 ? `${cellTable(overviewRows(results))}\n\n` : ""}${verdict(results)}`;
}

export function scenarioResultText({ scenario, comparisons, checkResults }: ScenarioResult): string {
  const part = (heading: string, rows: Cell[][]) => `${heading}\n${cellTable(rows)}\n`;
  const parts = [
    ...comparisons.map((comparison) => {
      const moment = comparisons.length > 1 ? `${comparison.scenario.name}. ` : "";
      const more = [...(comparison.envelope ? envelopeTables(comparison.envelope) : []), tailRows(comparison)];
      return [
        part(moment + describeReference(comparison.reference), comparisonRows(comparison)),
        ...more.flatMap((rows) => (rows.length > 0 ? `${cellTable(rows)}\n` : [])),
      ].join("\n");
    }),
    ...checkResults.map(
      (result) => part(result.method, checkRows(result)) + (result.table ? `\n${textTable(result.table)}\n` : ""),
    ),
  ];
  return `${[scenario.name, scenario.description].filter(Boolean).join(": ")}\n${parts.join("\n")}`;
}
