// The results of scenarios as sentences and table rows, for the terminal and the HTML report alike.

import { ENGINE_BAND_NAMES } from "../metrics/bands.ts";
import { formatNumber, withInterval } from "../metrics/format.ts";
import type { Reference } from "../reference/reference.ts";
import type { CheckResult } from "../validation/checks/run-check.ts";
import { type Comparison, checksIn } from "../validation/compare.ts";
import type { FigureCheck } from "../validation/figure-check.ts";
import { type ComparedFigure, intervalsOf } from "../validation/measure.ts";
import type { ScenarioResult } from "../validation/validate-scenario.ts";
import { type Cell, plain } from "./table.ts";

export const FIGURE_LABELS: Record<ComparedFigure, string> = {
  lateDecaySeconds: "Late decay, s",
  reflectedDb: "Reflected/direct, dB",
  directDb: "Free-field direct, dB",
};

function describeFigureCheck({ figure, capture, difference, bound, missed }: FigureCheck): Cell {
  const unit = figure === "lateDecaySeconds" ? "%" : "dB";
  const limit = bound === null ? "" : ` of ${bound}`;
  const signed = formatNumber(difference, 1).replace(/^(?=\d)/, "+");
  const offBy = difference === null ? "" : ` (${signed}${limit} ${unit})`;
  return { text: `${formatNumber(capture)}${offBy}${missed ? " MISS" : ""}`, missed };
}

export function checkRows({ findings }: CheckResult): Cell[][] {
  const rows = findings.map(({ label, unit, found, expected, bound, missed }) => [
    { text: label },
    { text: [formatNumber(found), found !== null && unit, missed && "MISS"].filter(Boolean).join(" "), missed },
    ...plain([expected === undefined ? "" : formatNumber(expected), bound ? `${bound.kind} ${bound.value}` : ""]),
  ]);
  const table = [plain(["", "found", "expected", "bound"]), ...rows];
  return table.map((row) => row.filter((_, column) => rows.some((cells) => cells[column].text !== "")));
}

export function comparisonRows({ takes, reference: { echograms } }: Comparison): Cell[][] {
  const rows = takes[0].checks.map(({ figure, band, reference }, i) => [
    ...plain([
      band === "low" ? FIGURE_LABELS[figure] : "",
      band,
      withInterval(reference, intervalsOf(echograms, figure)[ENGINE_BAND_NAMES.indexOf(band)]),
    ]),
    ...takes.map(({ checks }) => describeFigureCheck(checks[i])),
  ]);
  return [plain(["", "band", "reference", ...takes.map(({ name }) => name)]), ...rows];
}

export function describeReference({ echograms, rayCount, uncertainty, converged }: Reference): string {
  const { decayPercent, levelDb, windowDb } = uncertainty;
  const errors = [
    decayPercent > 0 && `${decayPercent.toFixed(1)} %`,
    `${levelDb.toFixed(2)} dB`,
    windowDb > 0 && `${windowDb.toFixed(2)} dB in a window`,
  ].filter(Boolean);
  const pairs = echograms.length === 1 ? "One pair" : `Mean of ${echograms.length} pairs`;
  const state = converged ? "converged to" : "NOT CONVERGED: uncertain by";
  const verdict = Number.isFinite(decayPercent + levelDb + windowDb)
    ? `${state} ${errors.join(", ")}`
    : "NOT CONVERGED: too few of them arrive to tell how far";
  return `${pairs}. Reference: ${rayCount.toLocaleString("en")} rays in all, ${verdict}.`;
}

export function countChecks(results: ScenarioResult[]): { bounded: number; missed: number } {
  const checks = results.flatMap(({ comparisons, checkResults }) => [
    ...comparisons.flatMap(checksIn),
    ...checkResults.flatMap(({ findings }) => findings),
  ]);
  return { bounded: checks.filter(({ bound }) => bound).length, missed: checks.filter(({ missed }) => missed).length };
}

export const sectionId = (index: number) => `scenario-${index}`;

export function overviewRows(results: ScenarioResult[]): Cell[][] {
  const rows = results.map((result, index) => {
    const { scenario, comparisons, checkResults } = result;
    const { bounded, missed } = countChecks([result]);
    const measured = new Set([...comparisons.map(() => "responses"), ...checkResults.map(({ type }) => type)]);
    const isSure = comparisons.every(({ reference }) => reference.converged);
    const notes = [`${bounded - missed} of ${bounded}`, missed > 0 && "MISS", !isSure && "(reference not converged)"];
    return [
      { text: scenario.name, link: `#${sectionId(index)}` },
      { text: [...measured].join(", ") },
      { text: notes.filter(Boolean).join(" "), missed: missed > 0 },
    ];
  });
  return [plain(["scenario", "measured", "within bounds"]), ...rows];
}

export function verdict(results: ScenarioResult[]): string {
  const { bounded, missed } = countChecks(results);
  if (bounded === 0) return "No bound applies.";
  if (missed === 0) return `All ${bounded} checks are within their bounds.`;
  const names = results.filter(({ passed }) => !passed).map(({ scenario }) => scenario.name);
  return `${missed} of ${bounded} checks missed, in ${names.join(", ")}.`;
}
