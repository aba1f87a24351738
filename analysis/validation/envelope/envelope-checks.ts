// Holds the shape of a capture against the reference's: windows, clarity and decay times, as means over the pairs.
import { ENGINE_BAND_NAMES, OCTAVE_BANDS } from "../../metrics/bands.ts";
import { type DecayRange, DecayRanges, decaySeconds, schroederCurve } from "../../metrics/decay.ts";
import { findTruncation, withPlausibleTail } from "../../metrics/noise-floor.ts";
import { COUNTED_SHARE, windowEnergies, windowSeconds } from "../../metrics/windows.ts";
import { BIN_SECONDS } from "../../reference/echogram.ts";
import type { EnvelopeBounds } from "../../scenario/scenario.ts";
import { addRows, energyToDb, finiteOrNull, mean, sum } from "../../signal/series.ts";
import { continuousDecays } from "./continuous-decay.ts";
import type { PairEnvelope } from "./pair-envelope.ts";

export interface EnvelopeCheck {
  figure: "window_dB" | "C50_dB" | "C80_dB" | "EDT_s" | "T30_s";
  /** Of a window: its ends, after the first arrival. Its level is against all the reference's reflected energy. */
  window_s?: readonly [from: number, to: number];
  /** "low", "mid" or "high", or an octave such as "500 Hz". */
  band: string;
  /** `null` where it is silent, or has no decay time. */
  reference: number | null;
  capture: number | null;
  /** In percent for a time, else in dB; and so is the bound. */
  difference: number | null;
  bound: number | null;
  missed: boolean;
}

type Sides<Value> = [reference: Value, capture: Value];

function judged(
  name: Pick<EnvelopeCheck, "figure" | "window_s" | "band">,
  [reference, capture]: Sides<number>,
  bound: number | null = null,
): EnvelopeCheck {
  const difference = name.figure.endsWith("_s") ? 100 * (capture / reference - 1) : capture - reference;
  // Written so that NaN misses.
  const missed = bound !== null && !(Math.abs(difference) <= bound);
  const figures = { reference: finiteOrNull(reference), capture: finiteOrNull(capture) };
  return { ...name, ...figures, difference: finiteOrNull(difference), bound, missed };
}

/** The mean over the pairs, each scaled by the reference's energy, so that a loud pair counts no more than a faint one. */
export function meanShares([reference, capture]: Sides<Float64Array[]>): Sides<Float64Array> {
  const gains = reference.map((bins) => finiteOrNull(1 / sum(bins) / reference.length) ?? 0);
  const meanOf = (perPair: Float64Array[]) =>
    addRows(perPair.map((bins, i) => bins.map((energy) => energy * gains[i])));
  return [meanOf(reference), meanOf(capture)];
}

const both = <From, To>([reference, capture]: Sides<From>, of: (side: From) => To): Sides<To> => [
  of(reference),
  of(capture),
];

function windowChecks(reflected: Sides<Float64Array>, band: string, bound?: number | null): EnvelopeCheck[] {
  const sides = both(reflected, (bins) => windowEnergies(bins, BIN_SECONDS));
  return Array.from({ length: Math.max(...both(sides, ({ length }) => length)) }).flatMap((_, window) => {
    const shares = both(sides, (energies) => energies[window] ?? 0);
    if (shares.every((share) => share <= COUNTED_SHARE)) return [];
    return judged({ figure: "window_dB", window_s: windowSeconds(window), band }, both(shares, energyToDb), bound);
  });
}

/** Like a window, its late part must be loud enough to count. */
function clarityChecks(
  whole: Sides<Float64Array>,
  reflected: Sides<Float64Array>,
  band: string,
  bound?: number | null,
): EnvelopeCheck[] {
  return (
    [
      ["C50_dB", 0.05],
      ["C80_dB", 0.08],
    ] as const
  ).flatMap(([figure, seconds]) => {
    const cut = Math.round(seconds / BIN_SECONDS);
    if (reflected.every((bins) => sum(bins, cut) <= COUNTED_SHARE)) return [];
    return judged(
      { figure, band },
      both(whole, (bins) => energyToDb(sum(bins, 0, cut) / sum(bins, cut))),
      bound,
    );
  });
}

/** Without the recording's noise. NaN where it has none. */
function capturedDecaySeconds(bins: Float64Array, range: DecayRange): number {
  const found = findTruncation(bins, 1 / BIN_SECONDS);
  if (!found) return Number.NaN;
  const { endFrame, energyBeyond } = withPlausibleTail(found, bins);
  return decaySeconds(schroederCurve(bins.subarray(0, endFrame), BIN_SECONDS, energyBeyond), range) ?? Number.NaN;
}

function decayChecks(
  name: { figure: "EDT_s" | "T30_s"; band: string },
  [reference, capture]: Sides<Float64Array[]>,
  bound?: number | null,
): EnvelopeCheck[] {
  const range = name.figure === "EDT_s" ? DecayRanges.edt : DecayRanges.t30;
  const expected = continuousDecays(reference, range);
  if (expected.size === 0) return [];
  const found = [...expected.keys()].map((pair) => capturedDecaySeconds(capture[pair], range));
  return [judged(name, [mean([...expected.values()]), mean(found)], bound)];
}

/** Only the figures that count. Without `bounds`, none can miss. */
export function checkEnvelope(sides: Sides<PairEnvelope[]>, bounds?: EnvelopeBounds): EnvelopeCheck[] {
  const rowsOf = (key: keyof PairEnvelope, band: number) =>
    both(sides, (pairs) => pairs.map((pair) => pair[key][band]));
  const wide = ENGINE_BAND_NAMES.flatMap((band, i) => {
    const [reflected, whole] = [meanShares(rowsOf("reflected", i)), meanShares(rowsOf("whole", i))];
    return [
      ...windowChecks(reflected, band, bounds?.windowDb[i]),
      ...clarityChecks(whole, reflected, band, bounds?.clarityDb[i]),
      ...decayChecks({ figure: "EDT_s", band }, rowsOf("whole", i), bounds?.edtPercent[i]),
    ];
  });
  const octaves = OCTAVE_BANDS.flatMap(({ centreHz }, i) =>
    decayChecks({ figure: "T30_s", band: `${centreHz} Hz` }, rowsOf("octaves", i), bounds?.t30Percent[i]),
  );
  return [...wide, ...octaves];
}
