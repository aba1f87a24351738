// Turns a source report's energies into the figures that the debug tools show.

import type { PathKind } from "../../acoustics/debug/path-recorder.ts";
import type { SourceReport } from "../../acoustics/debug/source-report.ts";
import { decibels } from "../common/rounding.ts";

export const textOfDb = (value: number) => `${Math.round(value) || 0} dB`.replace("-", "−");

export const textOfPercent = (value: number) => (value > 0 && value < 1 ? "<1%" : `${Math.round(value)}%`);

/** What turns a report's levels into those at the listener, against the stream's own. */
export function gainDbOf({ volumeCeiling }: SourceReport, volumeDb: number): number {
  return Math.min(volumeDb, decibels(volumeCeiling ** 2));
}

/** The total energy, and the percentage that arrives by each kind of path and as late reverb. */
export function sharesOf({ paths, reverb }: SourceReport, band: number) {
  const byKind: Record<PathKind | "tail", number> = { direct: 0, through: 0, bent: 0, reflected: 0, tail: 0 };
  for (const { kind, energy } of paths) byKind[kind] += energy[band];
  for (const { energy } of reverb.slopes) byKind.tail += energy[band];
  const total = Object.values(byKind).reduce((sum, energy) => sum + energy);
  const percents = Object.entries(byKind).map(([kind, energy]) => ({
    kind: kind as keyof typeof byKind,
    percent: (100 * energy) / total || 0,
  }));
  return { total, percents };
}
