/** Low (below 250 Hz), mid, high (above 2500 Hz). */
export type BandValues = readonly [low: number, mid: number, high: number];

/** Where formulas are evaluated for the three bands. */
export const BAND_CENTRES_HZ: BandValues = [125, 800, 5000];

export interface Material {
  absorption: BandValues;
  scattering: BandValues;
  transmissionLossDb: BandValues;
  /** The thickness at which the loss holds, and the thickness of a bare sheet. */
  thicknessMetres: number;
}

export const DEFAULT_PRESET = "generic";

export const PRESETS: Readonly<Record<string, Material>> = {
  generic: {
    absorption: [0.15, 0.2, 0.25],
    scattering: [0.15, 0.3, 0.45],
    transmissionLossDb: [22, 38, 46],
    thicknessMetres: 0.12,
  },
};
