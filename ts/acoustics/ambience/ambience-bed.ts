// A stream as the sound of the sky: copies of it, each from one octant.
import { SkyFan, TapTable } from "../../shared/layouts.ts";
import { perBand } from "../math/bands.ts";
import { unit } from "../math/vector.ts";
import { newTable, tapRows, writeRows } from "../tap-table.ts";
import type { Sky } from "./sky-fan.ts";

export interface BedCopy {
  octant: number;
  delaySeconds: number;
}

/** No two differences are alike, so that their combs do not line up (a Golomb ruler). */
const DELAYS_SECONDS = [0, 22, 9, 34, 15, 1, 32, 4].map((mark) => mark * 0.00213);
export const LONGEST_BED_DELAY_SECONDS = Math.max(...DELAYS_SECONDS);
/** A voice has 0.707 a channel, and a flat player 1. */
const FLAT_GAIN = Math.SQRT2;

/** For each play of the stream, its copies. A stream that can be played from several places at once needs no delays. */
export function bedsOf(canStagger: boolean): BedCopy[][] {
  const copies = Array.from({ length: SkyFan.octants }, (_, octant) => ({
    octant,
    delaySeconds: canStagger ? 0 : DELAYS_SECONDS[octant],
  }));
  return canStagger ? copies.map((copy) => [copy]) : [copies];
}

export function bedTable(copies: BedCopy[], { octants }: Sky, seconds: number): Float64Array {
  const paths = copies.map(({ octant, delaySeconds }) => {
    const { energy, pull } = octants[octant];
    return {
      key: 1 + octant,
      delaySeconds,
      delayRate: 0,
      arrival: unit(pull),
      gain: perBand((band) => Math.sqrt(energy[band])),
    };
  });
  const table = newTable(paths.length, seconds);
  table[TapTable.volumeCeiling] = Infinity;
  writeRows(table, 0, tapRows(paths), FLAT_GAIN);
  return table;
}
