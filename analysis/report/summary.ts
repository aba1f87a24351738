// A comparison in words and rows, for the terminal and the HTML report alike.
import type { Check } from "../compare/checks.ts";
import type { Comparison } from "../compare/compare.ts";
import type { Figure } from "../compare/measure.ts";
import type { Reference } from "../reference/reference.ts";

export const FIGURE_LABELS: Record<Figure, string> = {
  lateDecaySeconds: "Late decay, s",
  reflectedDb: "Reflected/direct, dB",
  directDb: "Free-field direct, dB",
};

export interface Cell {
  text: string;
  missed?: boolean;
}

export function formatNumber(value: number | null, digits = 2): string {
  return value === null ? "-" : value.toFixed(digits);
}

function describeCheck({ figure, capture, difference, bound, missed }: Check): Cell {
  const unit = figure === "lateDecaySeconds" ? "%" : "dB";
  const limit = bound === null ? "" : ` of ${bound}`;
  const offBy = difference === null ? "" : ` (${difference < 0 ? "" : "+"}${difference.toFixed(1)}${limit} ${unit})`;
  return { text: `${formatNumber(capture)}${offBy}${missed ? " MISS" : ""}`, missed };
}

/** The first row is the header. */
export function comparisonRows({ takes }: Comparison): Cell[][] {
  const plain = (texts: string[]) => texts.map((text) => ({ text }));
  const rows = takes[0].checks.map(({ figure, band, reference }, i) => [
    ...plain([band === "low" ? FIGURE_LABELS[figure] : "", band, formatNumber(reference)]),
    ...takes.map(({ checks }) => describeCheck(checks[i])),
  ]);
  return [plain(["", "band", "reference", ...takes.map(({ name }) => name)]), ...rows];
}

export function describeReference({ echograms, rayCount, uncertainty, converged }: Reference): string {
  const { decayPercent, levelDb } = uncertainty;
  const errors = [decayPercent > 0 && `${decayPercent.toFixed(1)} %`, `${levelDb.toFixed(2)} dB`].filter(Boolean);
  const pairs = echograms.length === 1 ? "One pair" : `Mean of ${echograms.length} pairs`;
  const state = converged ? "converged to" : "NOT CONVERGED: uncertain by";
  return `${pairs}. Reference: ${rayCount.toLocaleString("en")} rays, ${state} ${errors.join(" and ")}.`;
}

export function verdict(comparisons: Comparison[]): string {
  const checks = comparisons.flatMap(({ takes }) => takes.flatMap((take) => take.checks));
  const bounded = checks.filter(({ bound }) => bound !== null).length;
  const missed = checks.filter((check) => check.missed).length;
  if (bounded === 0) return "No bound applies.";
  return missed === 0 ? `All ${bounded} checks are within their bounds.` : `${missed} of ${bounded} checks missed.`;
}
