// Acoustic materials, and the presets that a game can name.
import { HIGH_BAND_HZ, LOW_BAND_HZ, MID_BAND_HZ, OCTAVE_CENTRES_HZ } from "./constants.ts";

/** Low (below 250 Hz), mid, high (above 2500 Hz). */
export type BandValues = readonly [low: number, mid: number, high: number];

/** Where formulas are evaluated for the three bands. */
export const BAND_CENTRES_HZ: BandValues = [LOW_BAND_HZ, MID_BAND_HZ, HIGH_BAND_HZ];

/** One value for each of `OCTAVE_CENTRES_HZ`. */
export type OctaveValues = readonly number[];

export interface Material {
  /** The share of the energy that is not reflected, from 0 to 1. */
  absorption: BandValues;
  /** The share of the reflected energy that leaves in all directions, from 0 to 1. */
  scattering: BandValues;
  transmissionLossDb: BandValues;
  /** The thickness at which the loss holds, and the thickness of a bare sheet. */
  thicknessMetres: number;
  /** Where given, these stand in for the three bands in the late reverb. Read them with `octavesOf`. */
  absorptionOctaves?: OctaveValues;
  scatteringOctaves?: OctaveValues;
}

/** Straight lines between the bands' centres, over the logarithm of frequency, as `Octaves::from` draws them. */
export function spreadOverOctaves([low, mid, high]: BandValues): number[] {
  return OCTAVE_CENTRES_HZ.map((hz) => {
    const [end, endHz] = hz < MID_BAND_HZ ? [low, LOW_BAND_HZ] : [high, HIGH_BAND_HZ];
    const share = Math.log(hz / MID_BAND_HZ) / Math.log(endHz / MID_BAND_HZ);
    return share >= 1 ? end : mid + share * (end - mid);
  });
}

/** The octaves at the bands' centres, as the presets take them: 125 Hz, the mean of 500 and 1000 Hz, and 4000 Hz. */
export function bandsOfOctaves(octaves: ArrayLike<number>): BandValues {
  return [octaves[0], (octaves[2] + octaves[3]) / 2, octaves[5]];
}

/** A material's own octave values, or else its three bands spread over the octaves. */
export function octavesOf(material: Material): { absorption: OctaveValues; scattering: OctaveValues } {
  return {
    absorption: material.absorptionOctaves ?? spreadOverOctaves(material.absorption),
    scattering: material.scatteringOctaves ?? spreadOverOctaves(material.scattering),
  };
}

export const DEFAULT_PRESET = "generic";

function preset(
  absorption: BandValues,
  scattering: BandValues,
  transmissionLossDb: BandValues,
  thicknessMetres: number,
  absorptionOctaves?: OctaveValues,
): Material {
  return { absorption, scattering, transmissionLossDb, thicknessMetres, absorptionOctaves };
}

/**
 * Effective values: a game's colliders leave out the clutter of a real room.
 * docs/reference/material-presets.md has the sources, and CONTRIBUTING.md says how to add one.
 */
export const PRESETS: Readonly<Record<string, Material>> = {
  generic: preset([0.15, 0.2, 0.25], [0.15, 0.3, 0.45], [22, 38, 46], 0.12),
  concrete: preset(
    [0.07, 0.08, 0.12],
    [0.15, 0.3, 0.45],
    [40, 54, 66],
    0.2,
    [0.07, 0.08, 0.08, 0.08, 0.09, 0.12, 0.12],
  ),
  brick: preset([0.08, 0.08, 0.12], [0.1, 0.25, 0.5], [38, 50, 60], 0.22, [0.08, 0.08, 0.08, 0.09, 0.1, 0.12, 0.12]),
  stone: preset([0.07, 0.08, 0.1], [0.15, 0.35, 0.55], [43, 57, 68], 0.3, [0.07, 0.07, 0.08, 0.09, 0.1, 0.1, 0.1]),
  marble: preset([0.06, 0.06, 0.07], [0.1, 0.15, 0.25], [38, 52, 64], 0.15, [0.06, 0.06, 0.06, 0.07, 0.07, 0.07, 0.07]),
  tile: preset([0.06, 0.06, 0.07], [0.15, 0.25, 0.35], [33, 44, 54], 0.12, [0.06, 0.06, 0.06, 0.07, 0.07, 0.07, 0.07]),
  plaster: preset([0.07, 0.08, 0.1], [0.1, 0.2, 0.3], [32, 42, 52], 0.12, [0.07, 0.07, 0.08, 0.08, 0.09, 0.1, 0.1]),
  drywall: preset([0.2, 0.1, 0.1], [0.1, 0.2, 0.3], [16, 36, 42], 0.1, [0.2, 0.15, 0.11, 0.09, 0.09, 0.1, 0.1]),
  glass: preset([0.15, 0.08, 0.08], [0.05, 0.05, 0.1], [18, 30, 34], 0.006, [0.15, 0.1, 0.09, 0.08, 0.08, 0.08, 0.08]),
  wood: preset([0.18, 0.09, 0.07], [0.1, 0.2, 0.35], [17, 26, 34], 0.04, [0.18, 0.12, 0.1, 0.09, 0.08, 0.07, 0.07]),
  metal: preset([0.1, 0.06, 0.06], [0.1, 0.2, 0.3], [19, 34, 42], 0.002),
  plastic: preset([0.1, 0.07, 0.07], [0.1, 0.15, 0.25], [8, 22, 32], 0.004),
  carpet: preset([0.08, 0.45, 0.8], [0.1, 0.2, 0.35], [30, 44, 56], 0.15, [0.08, 0.08, 0.3, 0.6, 0.75, 0.8, 0.8]),
  curtain: preset([0.3, 0.6, 0.71], [0.15, 0.4, 0.6], [1, 4, 10], 0.005, [0.3, 0.45, 0.65, 0.56, 0.59, 0.71, 0.71]),
  upholstery: preset([0.44, 0.83, 0.7], [0.3, 0.55, 0.7], [4, 12, 22], 0.3, [0.44, 0.6, 0.77, 0.89, 0.82, 0.7, 0.7]),
  acoustic_tile: preset(
    [0.49, 0.64, 0.99],
    [0.1, 0.2, 0.3],
    [7, 16, 26],
    0.02,
    [0.49, 0.53, 0.53, 0.75, 0.92, 0.99, 0.99],
  ),
  foam: preset([0.12, 0.9, 0.95], [0.1, 0.3, 0.5], [1, 5, 12], 0.05, [0.12, 0.33, 0.83, 0.97, 0.98, 0.95, 0.95]),
  asphalt: preset([0.03, 0.05, 0.08], [0.05, 0.15, 0.3], [40, 54, 66], 0.2),
  rock: preset([0.05, 0.07, 0.1], [0.35, 0.6, 0.8], [48, 62, 72], 0.5),
  dirt: preset([0.12, 0.3, 0.5], [0.15, 0.35, 0.6], [44, 58, 70], 0.5),
  gravel: preset([0.25, 0.65, 0.8], [0.2, 0.5, 0.8], [30, 46, 60], 0.3),
  grass: preset([0.12, 0.6, 0.9], [0.2, 0.4, 0.7], [44, 58, 70], 0.5),
  snow: preset([0.45, 0.9, 0.95], [0.1, 0.25, 0.4], [8, 22, 40], 0.3),
  foliage: preset([0.05, 0.15, 0.35], [0.3, 0.7, 0.9], [1, 2, 5], 1),
  water: preset([0.01, 0.01, 0.02], [0.05, 0.05, 0.15], [30, 30, 30], 1),
};

export const PRESET_NAMES = new Map(Object.entries(PRESETS).map(([name, material]) => [material, name]));
