// Keeps the rays about equally strong, by splitting and Russian roulette. Neither changes a mean, so the constants here
// are chosen by hand, and trade only noise against time.
import type { Medium } from "./trace-input.ts";

/** No response is followed for longer. More takes longer in a room that hardly absorbs. */
export const MAX_SECONDS = 30;
/** The rays' mean energy is known at every step of this length along their way. */
export const STEP_METRES = 4;
/** A ray ends 80 dB down in all bands, far under any fitted range. */
const MIN_ENERGY = 1e-8;
/** Rays are split only while the sound is above −50 dB. More splitting costs time on sound that no fit reaches. */
const MIN_SPLIT_ENERGY = 1e-5;
/** Russian roulette brings a ray that is under half of this share of the wanted energy up to it. More would thin out a dead room beside a live one. */
const FAINT_SHARE = 1 / 4;

/** A ray has been away once its segments were this many times the usual. If they shorten again, it is one of the few that return. */
const AWAY = 2;

/** What earlier rays say of later ones. */
export interface EnergyEstimate {
  /** Per step, then per band: the mean energy of a ray that is on its way to a surface, without the air. */
  meanEnergy: Float64Array;
  /**
   * Whether a ray with far more is split into equal parts. A corridor's late reverb rests on the few rays that fly along
   * it, and a cliff's echo on the few that reach it.
   */
  splits: boolean;
  /** Per band: Russian roulette thins the rays out as they fade, until this many times fewer are left. By default, 1. */
  thinning?: number[];
  /** Per band: no figure needs what comes after a path this long, so from there on the rays are left to thin out. */
  neededMetres?: number[];
  /**
   * A ray whose recent segments are longer than this is spared, by the square of how much. It has found a larger room or
   * the length of a corridor, and will outlast the others.
   */
  usualSegmentMetres?: number;
}

export const NO_ESTIMATE: EnergyEstimate = { meanEnergy: new Float64Array(), splits: false };

export class WeightWindow {
  readonly stepCount: number;
  /** Per step, then per band: the share that the air has left. */
  readonly airShares: Float64Array;
  /** In the same order: what a unit of a ray's energy counts for. A ray should count about 1 in all. */
  readonly importances: Float64Array;
  /** Per step: by how much the least thinned band is thinned. */
  private readonly thinned: Float64Array;
  private readonly bandCount: number;

  constructor(
    media: Medium[],
    private readonly estimate: EnergyEstimate,
  ) {
    const bands = media.length;
    this.bandCount = bands;
    this.stepCount = Math.ceil((MAX_SECONDS * media[0].speedMetresPerSecond) / STEP_METRES);
    this.airShares = new Float64Array(this.stepCount * bands);
    this.importances = new Float64Array(this.stepCount * bands);
    this.thinned = new Float64Array(this.stepCount);
    const { airShares, importances } = this;
    const { meanEnergy, thinning, neededMetres } = estimate;
    const floors = media.map(({ airPerMetre }, band) => {
      const metres = neededMetres?.[band] ?? Number.POSITIVE_INFINITY;
      const mean = meanEnergy[Math.floor(metres / STEP_METRES) * bands + band] * Math.exp(-airPerMetre * metres);
      return Math.max(MIN_SPLIT_ENERGY, mean || 0);
    });
    const leastThinning = Math.min(...(thinning?.length ? thinning : [1]));
    for (let step = 0, at = 0; step < this.stepCount; step++, at += bands) {
      let [total, most] = [0, 0];
      for (let i = at; i < at + bands; i++) {
        airShares[i] = Math.exp(-media[i - at].airPerMetre * step * STEP_METRES);
        const mean = i < meanEnergy.length ? meanEnergy[i] * airShares[i] : 0;
        const wanted = Math.min(airShares[i], (thinning?.[i - at] ?? 1) * Math.max(mean, floors[i - at]));
        importances[i] = wanted > 0 ? airShares[i] / wanted : 0;
        total += mean > 0 ? mean / wanted : 0;
        most = Math.max(most, mean > 0 ? mean / wanted : 0);
      }
      for (let i = at; i < at + bands; i++) importances[i] *= most / total || 1;
      this.thinned[step] = Math.max(1, Math.min(1 / most, leastThinning));
    }
  }

  /** What a ray's importance is multiplied by, given the length of its recent segments, and the most that has been. */
  sparing({ recentMetres, longestMetres }: { recentMetres: number; longestMetres: number }, step: number): number {
    const { usualSegmentMetres = Number.POSITIVE_INFINITY } = this.estimate;
    const most = this.thinned[step];
    if (most === 1) return 1;
    const hasBeenAway = longestMetres > AWAY * usualSegmentMetres;
    const returning = hasBeenAway ? (longestMetres / recentMetres) ** 2 / AWAY : 1;
    const spared = Math.min(((hasBeenAway ? longestMetres : recentMetres) / usualSegmentMetres) ** 2, most);
    return Math.max(1, spared) * Math.max(1, Math.min(returning, most));
  }

  /** Of a share of a ray's energy in each band. */
  importanceOf(energy: number[], step: number, shares: Float64Array): number {
    let importance = 0;
    for (let band = 0; band < energy.length; band++)
      importance += energy[band] * shares[band] * this.importances[step * this.bandCount + band];
    return importance;
  }

  /** How many rays one is worth. Under 1 it is the chance that it goes on at all. */
  partsFor(energy: number[], step: number, sparing: number): number {
    if (step >= this.stepCount) return 0;
    const at = step * this.bandCount;
    let [importance, most] = [0, 0];
    for (let band = 0; band < energy.length; band++) {
      importance += sparing * energy[band] * this.importances[at + band];
      most = Math.max(most, energy[band] * this.airShares[at + band]);
    }
    if (most < MIN_ENERGY) return 0;
    const { meanEnergy, splits } = this.estimate;
    if (at >= meanEnergy.length) return 1;
    if (importance < FAINT_SHARE / 2) return importance / FAINT_SHARE;
    return splits ? Math.max(1, Math.floor(importance)) : 1;
  }
}
