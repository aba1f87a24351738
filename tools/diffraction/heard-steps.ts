// Measures the steps of a walk in the sound itself, from a recording of a periodic noise.
import { bandEnergies, ENGINE_BANDS } from "../../analysis/metrics/bands.ts";
import { EDGE_SECONDS } from "../../analysis/metrics/tone.ts";
import type { Audio } from "../../analysis/signal/audio.ts";
import { seededRandom } from "../../analysis/signal/random.ts";
import { energyToDb, mean, sum } from "../../analysis/signal/series.ts";
import { metresBetween, type Point3 } from "../../analysis/wave/points.ts";
import { TICK_SECONDS } from "../../tests/acoustics/fixture.ts";
import { MID } from "../../ts/acoustics/math/bands.ts";
import { BANDS } from "./accuracy.ts";
import { DEEPEST_LOSS_DB, excessStepsDb, lossesOf, type Walk } from "./walks.ts";

export interface Setting {
  tier: string;
  /** In all, with the two that are recorded. */
  sources: number;
}

export interface HeardSteps {
  /** Per band, the most by which a step in 50 ms is greater than the true one. */
  excessDb: number[];
  lateSeconds: number;
  /** How much later than the true sound the mid band first comes out of the deepest loss. */
  onsetLateSeconds: number;
  /** Per tick, once that lateness is taken out. */
  lossesDb: number[][];
  trueLossesDb: number[][];
}

export const PLAYED = [
  "behind a mesh pillar",
  "behind a mesh boulder",
  "over a hill",
  "down stairs",
  "past an opening door",
];
/** The listener stands for this long after a walk. The sound may be late by as much. */
export const END_SECONDS = 1.5;
/** The sound's steps are taken from this many starts within a tick. */
const STARTS_PER_TICK = 5;
/** It gives the level of the free field. */
export const OPEN: Walk = { shapes: [], source: [0, 0, 0], listeners: [[4, 0, 0]], trueEnergies: () => [[1, 1, 1]] };

/** The noise repeats in a tick, so any tick's worth of it has the same energy. Like the true field, it is even per octave. */
export function noiseLines() {
  const random = seededRandom(1);
  const lines = [];
  for (let hz = ENGINE_BANDS[0].lowHz; hz < ENGINE_BANDS[2].highHz; hz += 1 / TICK_SECONDS)
    lines.push({ hz, amplitude: 0.3 / Math.sqrt(hz), turns: random() });
  return lines;
}

/** They are as loud as the source, and about as far away, on both sides of the obstacle. */
export function othersOf({ source }: Walk, count: number, seed = 5): Point3[] {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => [24 * random() - 12, source[1] + 2 + 2 * random(), 16 * random() - 8]);
}

/** Returns each band's energy in the 50 ms about a time. */
function energyMeter(noise: Audio): (seconds: number) => number[] {
  const bands = bandEnergies(noise, ENGINE_BANDS);
  const frames = Math.round(TICK_SECONDS * noise.rateHz);
  return (seconds) => {
    // The filters ring at the start of a recording.
    const first = Math.round(Math.max(seconds - TICK_SECONDS / 2, EDGE_SECONDS) * noise.rateHz);
    return bands.map((energies) => sum(energies, first, first + frames));
  };
}

/** At 1 m, from a recording of `OPEN`. */
export function freeEnergiesIn(noise: Audio): number[] {
  const metres = metresBetween(OPEN.source, OPEN.listeners[0]);
  return energyMeter(noise)(END_SECONDS / 2).map((energy) => energy * metres ** 2);
}

/** `freeEnergies` are those at 1 m. */
export function stepsIn(noise: Audio, { source, listeners, trueEnergies }: Walk, freeEnergies: number[]): HeardSteps {
  const energiesAt = energyMeter(noise);
  const trueLossesDb = lossesOf(trueEnergies(listeners));
  const lossesAfter = (lateSeconds: number) =>
    listeners.map((listener, tick) =>
      energiesAt(tick * TICK_SECONDS + lateSeconds).map(
        (energy, band) => -energyToDb((energy * metresBetween(source, listener) ** 2) / freeEnergies[band]),
      ),
    );
  const heard = (db: number) => Math.min(db, DEEPEST_LOSS_DB);
  const starts = Array.from(
    { length: ((END_SECONDS - 4 * EDGE_SECONDS) * STARTS_PER_TICK) / TICK_SECONDS },
    (_, index) => {
      const lateSeconds = (index * TICK_SECONDS) / STARTS_PER_TICK;
      const lossesDb = lossesAfter(lateSeconds);
      const errors = lossesDb.flatMap((db, tick) =>
        BANDS.map((band) => (heard(db[band]) - heard(trueLossesDb[tick][band])) ** 2),
      );
      return { lateSeconds, lossesDb, error: mean(errors) };
    },
  );
  // Lateness is reported apart, so the steps are compared where the two fit best.
  const best = starts.reduce((one, other) => (other.error < one.error ? other : one));
  const near = starts.filter(({ lateSeconds }) => Math.abs(lateSeconds - best.lateSeconds) < TICK_SECONDS / 2);
  const excessDb = BANDS.map((band) =>
    Math.max(...near.flatMap(({ lossesDb }) => excessStepsDb(lossesDb, trueLossesDb, band))),
  );
  const onsetTickOf = (lossesDb: number[][]) => [...lossesDb, [0, 0, 0]].findIndex((db) => db[MID] < DEEPEST_LOSS_DB);
  const onsetLateSeconds = TICK_SECONDS * (onsetTickOf(starts[0].lossesDb) - onsetTickOf(trueLossesDb));
  return { excessDb, lateSeconds: best.lateSeconds, onsetLateSeconds, lossesDb: best.lossesDb, trueLossesDb };
}
