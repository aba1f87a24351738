// Repeated shots, for a decay with a knee near the end of its fit. Its T30 hangs on the level of a faint tail, so one
// shot's scatters widely and reads long. The shots' energies are averaged before the fit.
import { DecayRanges, decaySeconds, schroederCurve } from "../../metrics/decay.ts";
import { BIN_SECONDS } from "../../reference/echogram.ts";
import type { Bounds, Point, Scenario } from "../../scenario/scenario.ts";
import { addRows, dbToEnergy, mean } from "../../signal/series.ts";
import { continuousDecays, STANDARD_ERRORS_IN_BOUND } from "./continuous-decay.ts";
import type { PairEnvelope } from "./pair-envelope.ts";

/** The last third of T30's range may be off by as much as a level may from shot to shot. */
const TAIL = { fromDb: -25, scatterDb: 1 };
/** Chosen by hand, to bound the time of a capture. */
const MAX_REPEATS = 8;
/** Enough for other rays and another fine structure, and too little to change the place. */
const STEP_METRES = 0.01;

function withLouderTail(bins: Float64Array): Float64Array {
  const from = schroederCurve(bins, BIN_SECONDS).levelsDb.findIndex((level) => level <= TAIL.fromDb);
  return bins.map((energy, bin) => (bin < from ? energy : energy * dbToEnergy(TAIL.scatterDb)));
}

/** Of each pair, so that such scatter would keep to these bounds on T30. It depends on the reference alone. */
export function repeatsNeeded(reference: PairEnvelope[], t30Percent: Bounds): number {
  const counts = t30Percent.map((bound, octave) => {
    const rows = reference.map(({ octaves }) => octaves[octave]);
    const changes = [...continuousDecays(rows, DecayRanges.t30)].map(([pair, seconds]) => {
      const louder = decaySeconds(schroederCurve(withLouderTail(rows[pair]), BIN_SECONDS), DecayRanges.t30);
      return 100 * ((louder ?? seconds) / seconds - 1);
    });
    if (bound === null || changes.length === 0) return 1;
    return ((STANDARD_ERRORS_IN_BOUND * mean(changes)) / bound) ** 2 / changes.length;
  });
  return Math.min(MAX_REPEATS, Math.max(1, Math.round(Math.max(...counts))));
}

/** From the first repeat on, its receivers move a step along x, y and z in turn. */
export function forRepeat(scenario: Scenario, repeat: number): Scenario {
  const step = (axis: number) => STEP_METRES * Math.floor((repeat + 2 - axis) / 3);
  const receivers = scenario.receivers.map(({ name, position: [x, y, z] }) => ({
    name,
    position: [x + step(0), y + step(1), z + step(2)] as Point,
  }));
  return { ...scenario, receivers };
}

export function meanEnvelope(shots: PairEnvelope[]): PairEnvelope {
  const meanOf = (key: keyof PairEnvelope) =>
    shots[0][key].map((_, band) =>
      addRows(shots.map((shot) => shot[key][band])).map((energy) => energy / shots.length),
    );
  return { reflected: meanOf("reflected"), whole: meanOf("whole"), octaves: meanOf("octaves") };
}
