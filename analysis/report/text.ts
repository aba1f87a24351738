import type { Comparison } from "../compare/compare.ts";
import { comparisonRows, describeReference } from "./summary.ts";

export function textTable(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map((row) =>
      row
        .map((text, column) => text.padEnd(widths[column]))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export function comparisonText(comparison: Comparison): string {
  const { name, description } = comparison.scenario;
  const table = textTable(comparisonRows(comparison).map((row) => row.map((cell) => cell.text)));
  return `${[name, description].filter(Boolean).join(": ")}\n${describeReference(comparison.reference)}\n${table}\n`;
}
