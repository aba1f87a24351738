// A subject's losses against the true ones, over seeded scenes.
import { seededRandom } from "../../analysis/signal/random.ts";
import { mean } from "../../analysis/signal/series.ts";
import type { Point3 } from "../../analysis/wave/points.ts";
import type { BandValues } from "../../ts/shared/materials.ts";
import { EXACT_FAMILIES } from "./exact-families.ts";
import { SOLVER_FAMILIES } from "./solver-families.ts";
import type { Subject } from "./subject.ts";

export const FAMILIES = { ...EXACT_FAMILIES, ...SOLVER_FAMILIES };
export const BANDS = [0, 1, 2];
export const TOLERANCES_DB = [3, 3, 5];
/** A band whose true loss is greater is not judged. */
export const JUDGED_LOSS_DB = 30;
/** Silence counts as this loss, so that means stay finite. */
const SILENT_LOSS_DB = 99;

export interface Case {
  name: string;
  source: Point3;
  /** The middle one of its group. */
  listener: Point3;
  trueLossDb: number[];
  lossDb: number[];
}

export interface Figures {
  /** Those with a band that is judged. */
  cases: number;
  /** The share of them in which every judged band is within its tolerance. */
  shareWithin: number;
  worstErrorDb: number;
  /** Per band. Above 0, the subject is too loud. */
  meanErrorDb: number[];
}

/** The loss per band of the mean of some listeners' energies. */
export const meanLossDb = (energies: BandValues[]) =>
  BANDS.map((band) => Math.min(SILENT_LOSS_DB, -10 * Math.log10(mean(energies.map((energy) => energy[band])))));

export async function measureFamily(subject: Subject, family: string, seeds: number): Promise<Case[]> {
  const cases: Case[] = [];
  for (let seed = 1; seed <= seeds; seed++) {
    const { shapes, source, groups, sizes, trueEnergies } = FAMILIES[family](
      seededRandom(seed, ...Buffer.from(family)),
    );
    const [truths, heard] = [trueEnergies(groups.flat()), await subject.hear(shapes, source, groups.flat())];
    for (const group of groups)
      cases.push({
        name: `${family} ${seed}, ${sizes}`,
        source,
        listener: group[group.length >> 1],
        trueLossDb: meanLossDb(truths.splice(0, group.length)),
        lossDb: meanLossDb(heard.splice(0, group.length)),
      });
  }
  return cases;
}

const judgedBands = ({ trueLossDb }: Case) => BANDS.filter((band) => trueLossDb[band] < JUDGED_LOSS_DB);
const errorDb = ({ trueLossDb, lossDb }: Case, band: number) => trueLossDb[band] - lossDb[band];
export const isWithin = (one: Case) =>
  judgedBands(one).every((band) => Math.abs(errorDb(one, band)) <= TOLERANCES_DB[band]);

export function figuresOf(all: Case[]): Figures {
  const cases = all.filter((one) => judgedBands(one).length > 0);
  const errors = BANDS.map((band) =>
    cases.filter((one) => judgedBands(one).includes(band)).map((one) => errorDb(one, band)),
  );
  return {
    cases: cases.length,
    shareWithin: cases.filter(isWithin).length / cases.length,
    worstErrorDb: Math.max(...errors.flat().map(Math.abs)),
    meanErrorDb: errors.map((ofBand) => mean(ofBand)),
  };
}

export const showBands = (values: number[]) => values.map((value) => value.toFixed(1).padStart(5)).join(" ");
export const showPoint = (point: Point3) => `(${point.map((value) => value.toFixed(2)).join(", ")})`;

export const showCase = (one: Case) =>
  `${isWithin(one) ? "ok  " : "MISS"} true ${showBands(one.trueLossDb)}  measured ${showBands(one.lossDb)}  ` +
  `${one.name}, from ${showPoint(one.source)} to ${showPoint(one.listener)}`;
