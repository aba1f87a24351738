// What the diffraction study holds against the wave solutions: the engine, or the reference tracer.
import { bandEnergies, SPEED_OF_SOUND } from "../../analysis/wave/bands.ts";
import { type Complex, plus, polar } from "../../analysis/wave/complex.ts";
import type { Point3 } from "../../analysis/wave/points.ts";
import type { BandValues } from "../../ts/shared/materials.ts";
import type { Shape } from "./shapes.ts";

export interface Subject {
  /**
   * For each listener, the energy per band over that of the free field at the same distance. Every shape is rigid: it
   * absorbs, scatters and transmits nothing. The air absorbs nothing.
   */
  hear(shapes: Shape[], source: Point3, listeners: Point3[]): Promise<BandValues[]>;
}

export interface HeardPath {
  delaySeconds: number;
  /** Amplitudes per band, where a free path has 1 / its length in metres. */
  gain: number[];
}

/** Sums paths with their delays, as the renderer does. Returns energies as `Subject.hear` does. */
export function coherentEnergies(paths: HeardPath[], straightMetres: number, frequenciesPerBand?: number): BandValues {
  return bandEnergies(
    (wavenumber, band) => [
      paths.reduce<Complex>(
        (sum, { delaySeconds, gain }) =>
          plus(sum, polar(gain[band] * straightMetres, wavenumber * SPEED_OF_SOUND * delaySeconds)),
        [0, 0],
      ),
    ],
    frequenciesPerBand,
  )[0];
}
