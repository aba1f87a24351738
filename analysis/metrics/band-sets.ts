// The bands that a user may ask for.
import type { Band } from "./bands.ts";

/** The names of the third-octaves in a decade (ISO 266). */
const PREFERRED_NUMBERS = [100, 125, 160, 200, 250, 315, 400, 500, 630, 800];
/** From 20 Hz to 80 kHz, for scale models, in third-octaves from 1 kHz. */
const THIRDS = Array.from({ length: 37 }, (_, i) => i - 17);

/** Those whose names lie from `fromHz` to `toHz`. The edges are the base-two ones of IEC 61260. */
export function fractionalOctaves(perOctave: 1 | 3, fromHz: number, toHz: number): Band[] {
  return THIRDS.filter((third) => (third * perOctave) % 3 === 0)
    .map((third): Band => {
      const decade = Math.floor(third / 10);
      const [exactHz, halfWidth] = [1000 * 2 ** (third / 3), Math.SQRT2 ** (1 / perOctave)];
      const centreHz = (PREFERRED_NUMBERS[third - 10 * decade] * 10 ** (decade + 2)) / 10;
      return { centreHz, lowHz: exactHz / halfWidth, highHz: exactHz * halfWidth, filter: "butterworth" };
    })
    .filter(({ centreHz }) => centreHz >= fromHz && centreHz <= toHz);
}

/** A band between each rising edge and the next, named by their geometric mean. */
export function bandsBetween(edgesHz: readonly number[]): Band[] {
  return edgesHz.slice(1).map((highHz, i) => ({
    centreHz: Number(Math.sqrt(edgesHz[i] * highHz).toPrecision(4)),
    lowHz: edgesHz[i],
    highHz,
    filter: "butterworth",
  }));
}
