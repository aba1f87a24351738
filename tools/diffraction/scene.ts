// One seeded arrangement of shapes, with its true field.
import type { Random } from "../../analysis/signal/random.ts";
import type { Point3 } from "../../analysis/wave/points.ts";
import type { BandValues } from "../../ts/shared/materials.ts";
import type { Shape } from "./shapes.ts";

export interface Field {
  shapes: Shape[];
  source: Point3;
  /** As `Subject.hear`. */
  trueEnergies(listeners: Point3[]): BandValues[];
}

export interface Scene extends Field {
  sizes: string;
  /** Each group of nearby listeners is one case. Their energies are averaged. */
  groups: Point3[][];
}

export type Family = (random: Random) => Scene;

/** Stands for no end: what goes round the far side of something this large is over 50 dB down. */
export const FAR_METRES = 100;
/** A group spans at least twice this, which is about a step sideways. */
export const GROUP_REACH_METRES = 0.25;

export const between = (random: Random, low: number, high: number) => low + (high - low) * random();
/** As likely in each doubling. */
export const logBetween = (random: Random, low: number, high: number) => low * (high / low) ** random();
export const metres = (value: number) => `${value.toFixed(2)} m`;

/** `place` takes values from −1 to 1. */
export const groupOf = (place: (offset: number) => Point3) => [-1, -0.5, 0, 0.5, 1].map(place);

/** One value from each equal part of 0 to 1, so that every scene has both light and shadow. */
export const strata = (random: Random, count: number) =>
  Array.from({ length: count }, (_, index) => (index + random()) / count);
