import type { Outcome } from "../validation/validate-scenario.ts";
import { comparisonRows, describeReference, overviewRows, trialRows, verdict } from "./summary.ts";
import { type Cell, textTable } from "./table.ts";

function cellTable(rows: Cell[][]): string {
  return textTable(rows.map((row) => row.map((cell) => cell.text)));
}

export function closingText(outcomes: Outcome[]): string {
  return `${outcomes.length > 1 ? `${cellTable(overviewRows(outcomes))}\n\n` : ""}${verdict(outcomes)}`;
}

export function outcomeText({ scenario, comparisons, trials }: Outcome): string {
  const part = (heading: string, rows: Cell[][]) => `${heading}\n${cellTable(rows)}\n`;
  const parts = [
    ...comparisons.map((comparison) => {
      const moment = comparisons.length > 1 ? `${comparison.scenario.name}. ` : "";
      return part(moment + describeReference(comparison.reference), comparisonRows(comparison));
    }),
    ...trials.map(
      (trial) => part(trial.method, trialRows(trial)) + (trial.table ? `\n${textTable(trial.table)}\n` : ""),
    ),
  ];
  return `${[scenario.name, scenario.description].filter(Boolean).join(": ")}\n${parts.join("\n")}`;
}
