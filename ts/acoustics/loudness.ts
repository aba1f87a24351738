// The stock player's distance curve and cap, as one gain on a physical response.
import type { Falloff } from "./conditions.ts";

export interface Loudness {
  /** Multiplies a response in which direct sound has the amplitude 1 / distance. */
  gain: number;
  /** A louder voice would pass the cap. */
  volumeCeiling: number;
}

/**
 * The curve is read at the distance where free field is as loud as free field and reverberation together are here.
 * So the whole response follows the curve, and walking away never gets louder. Walls are no part of the reckoning.
 */
export function loudnessAt(falloff: Falloff, metres: number, reverberantEnergy: number): Loudness {
  const equivalentMetres = 1 / Math.sqrt(1 / metres ** 2 + reverberantEnergy);
  const level = (falloff.unitMetres / equivalentMetres) ** falloff.exponent;
  const fade = falloff.maxMetres > 0 ? Math.max(0, 1 - metres / falloff.maxMetres) : 1;
  return { gain: level * equivalentMetres * fade, volumeCeiling: falloff.loudest / level };
}
