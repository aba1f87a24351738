// Repeated shots, for a decay with a knee or a step near the end of its fit. Its decay time hangs on the level of what
// follows, so one shot's scatters widely and reads long. The shots' energies are averaged before the fit.
import { type DecayRange, DecayRanges, decaySeconds, schroederCurve } from "../../metrics/decay.ts";
import { BIN_SECONDS } from "../../reference/echogram.ts";
import type { EnvelopeBounds, Point, Scenario } from "../../scenario/scenario.ts";
import { addRows, dbToEnergy, mean } from "../../signal/series.ts";
import { boundScaleOf } from "../checks/check-result.ts";
import { continuousDecays, STANDARD_ERRORS_IN_BOUND } from "./continuous-decay.ts";
import type { PairEnvelope } from "./pair-envelope.ts";

/** The last third of a fitted range may be off by as much as a level may from shot to shot, and twice that in the low band. */
const SCATTER_DB = 1;
/** Chosen by hand, to bound the time of a capture. */
const MAX_REPEATS = 8;
/** Enough for other rays and another fine structure, and too little to change the place. */
const STEP_METRES = 0.01;

/** How far the decay time moves with that, in percent. */
function scatterPercent(bins: Float64Array, range: DecayRange, seconds: number, scatterDb: number): number {
  const fromDb = (range[0] + 2 * range[1]) / 3;
  const from = schroederCurve(bins, BIN_SECONDS).levelsDb.findIndex((level) => level <= fromDb);
  const louder = bins.map((energy, bin) => (bin < from ? energy : energy * dbToEnergy(scatterDb)));
  return 100 * ((decaySeconds(schroederCurve(louder, BIN_SECONDS), range) ?? seconds) / seconds - 1);
}

function repeatsFor(rows: Float64Array[], range: DecayRange, bound: number | null, scatterDb: number): number {
  const scatters = [...continuousDecays(rows, range)].map(([pair, seconds]) =>
    scatterPercent(rows[pair], range, seconds, scatterDb),
  );
  if (bound === null || scatters.length === 0) return 1;
  return ((STANDARD_ERRORS_IN_BOUND * mean(scatters)) / bound) ** 2 / scatters.length;
}

/** Of each pair, so that such scatter would keep to the bounds on EDT and T30. It depends on the reference alone. */
export function repeatsNeeded(reference: PairEnvelope[], bounds?: EnvelopeBounds): number {
  if (!bounds) return 1;
  const rowsOf = (key: keyof PairEnvelope, band: number) => reference.map((pair) => pair[key][band]);
  const counts = [
    ...bounds.t30Percent.map((bound, octave) =>
      repeatsFor(rowsOf("octaves", octave), DecayRanges.t30, bound, SCATTER_DB),
    ),
    ...bounds.edtPercent.map((bound, band) =>
      repeatsFor(rowsOf("whole", band), DecayRanges.edt, bound, boundScaleOf(band) * SCATTER_DB),
    ),
  ];
  return Math.max(bounds.repeats ?? 1, Math.min(MAX_REPEATS, Math.round(Math.max(...counts))));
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
