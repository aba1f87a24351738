// An ambience bed: copies of one stream, each heard from one octant of the sky.
import { SkyFan, TapTable } from "../../shared/layouts.ts";
import { perBand } from "../math/bands.ts";
import { unit } from "../math/vector.ts";
import { newTable, tapRows, writeRows } from "../tap-table.ts";
import type { Sky } from "./sky-fan.ts";

export interface BedCopy {
  octant: number;
  delaySeconds: number;
}

/**
 * Decorrelate the copies. The marks are a Golomb ruler: no two differences are alike, so the comb filters do not line
 * up. The step is chosen by hand: a longer one colours the bass less, and makes transients flutter.
 */
const DELAYS_SECONDS = [0, 22, 9, 34, 15, 1, 32, 4].map((mark) => mark * 0.00213);
export const LONGEST_BED_DELAY_SECONDS = Math.max(...DELAYS_SECONDS);
/** Matches a non-positional player, which has the gain 1 on each channel where a voice has 0.707. */
const FLAT_GAIN = Math.SQRT2;

/**
 * The copies for each playback of the stream. A stream that can be played from several positions at once needs no
 * delays.
 */
export function bedsOf(canStagger: boolean): BedCopy[][] {
  const copies = Array.from({ length: SkyFan.octants }, (_, octant) => ({
    octant,
    delaySeconds: canStagger ? 0 : DELAYS_SECONDS[octant],
  }));
  return canStagger ? copies.map((copy) => [copy]) : [copies];
}

export function bedTable(copies: BedCopy[], { octants }: Sky, seconds: number): Float64Array {
  const paths = copies.map(({ octant, delaySeconds }) => {
    const { energy, meanDirection } = octants[octant];
    return {
      key: 1 + octant,
      delaySeconds,
      delayRate: 0,
      arrival: unit(meanDirection),
      gain: perBand((band) => Math.sqrt(energy[band])),
    };
  });
  const table = newTable(paths.length, seconds);
  table[TapTable.volumeCeiling] = Infinity;
  writeRows(table, 0, tapRows(paths), FLAT_GAIN);
  return table;
}
