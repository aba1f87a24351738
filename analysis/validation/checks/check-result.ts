// What one of a scenario's checks yields.

import type { CaptureOptions } from "../../capture/record.ts";
import { LOW } from "../../metrics/bands.ts";
import type { ReferenceOptions } from "../../reference/reference.ts";
import type { Audio } from "../../signal/audio.ts";
import { finiteOrNull } from "../../signal/series.ts";
import type { Plot } from "../plot-data.ts";

export type CheckOptions = Pick<CaptureOptions, "rateHz" | "timeoutSeconds" | "simulatedSlowness"> &
  Pick<ReferenceOptions, "uncertaintyScale" | "rayCount">;

/** One measured value, with its bound. */
export interface Finding {
  label: string;
  unit: string;
  /** `null` where nothing was heard. */
  found: number | null;
  /** What `within` counts from, or a figure to read beside `found`. */
  expected?: number;
  /** Without one, the finding is only shown. */
  bound?: { kind: "within" | "at most" | "at least"; value: number };
  missed: boolean;
}

export interface CheckOutput {
  /** How it was measured, in a sentence or two. */
  method: string;
  findings: Finding[];
  /** Further figures, band by band. The first row is the header. */
  table?: string[][];
  plots?: Plot[];
  clips?: { name: string; audio: Audio }[];
}

export function shown(label: string, unit: string, found: number, expected?: number): Finding {
  return { label, unit, found: finiteOrNull(found), expected, missed: false };
}

/** Multiplies a band's bound. The low band holds few independent samples, so its figures vary more. */
export const boundScaleOf = (band: number) => (band === LOW ? 2 : 1);

// Each comparison is written so that NaN misses.
export function within(label: string, unit: string, found: number, expected: number, value: number): Finding {
  const missed = !(Math.abs(found - expected) <= value);
  return { ...shown(label, unit, found, expected), bound: { kind: "within", value }, missed };
}

export function atMost(label: string, unit: string, found: number, value: number): Finding {
  return { ...shown(label, unit, found), bound: { kind: "at most", value }, missed: !(found <= value) };
}

export function atLeast(label: string, unit: string, found: number, value: number): Finding {
  return { ...shown(label, unit, found), bound: { kind: "at least", value }, missed: !(found >= value) };
}

/** Player properties that leave one part of the sound. A gain of −80 dB is silence. */
export const ONLY = {
  direct: { early_gain_db: -80, late_gain_db: -80 },
  reflected: { direct_gain_db: -80 },
} as const;
