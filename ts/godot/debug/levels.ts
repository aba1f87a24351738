// Turns a source report's energies into the figures that the debug tools show.

import { energyAfter, type Triangle, trianglesInBand } from "../../acoustics/debug/envelope-reading.ts";
import type { PathKind } from "../../acoustics/debug/path-recorder.ts";
import type { SourceReport } from "../../acoustics/debug/source-report.ts";
import { decibels } from "../common/rounding.ts";

export const textOfDb = (value: number) => `${Math.round(value) || 0} dB`.replace("-", "−");

export const textOfPercent = (value: number) => (value > 0 && value < 1 ? "<1%" : `${Math.round(value)}%`);

/** What turns a report's levels into those at the listener, against the stream's own. */
export function gainDbOf({ volumeCeiling }: SourceReport, volumeDb: number): number {
  return Math.min(volumeDb, decibels(volumeCeiling ** 2));
}

/** The late reverb, on the scale of the report's paths. Its times count from the sound's start. */
export function tailOf({ reverb }: SourceReport, band: number): Triangle[] {
  return trianglesInBand(reverb.nodes, band).map(({ peakSeconds, spacingSeconds, energy }) => ({
    peakSeconds: reverb.delaySeconds + peakSeconds,
    spacingSeconds,
    energy: reverb.gain ** 2 * energy,
  }));
}

/** The total energy, and the percentage that arrives by each kind of path and as late reverb. */
export function sharesOf(report: SourceReport, band: number) {
  const byKind: Record<PathKind | "tail", number> = { direct: 0, through: 0, bent: 0, reflected: 0, tail: 0 };
  for (const { kind, energy } of report.paths) byKind[kind] += energy[band];
  byKind.tail = energyAfter(tailOf(report, band), -Infinity);
  const total = Object.values(byKind).reduce((sum, energy) => sum + energy);
  const percents = Object.entries(byKind).map(([kind, energy]) => ({
    kind: kind as keyof typeof byKind,
    percent: (100 * energy) / total || 0,
  }));
  return { total, percents };
}
