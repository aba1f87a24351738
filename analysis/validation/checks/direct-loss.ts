// The direct sound's loss by occlusion, transmission and diffraction, in a capture and in the reference.

import { BAND_CENTRES_HZ } from "../../../ts/shared/materials.ts";
import { freeFieldRun, shotRun } from "../../capture/capture.ts";
import type { Run } from "../../capture/plan.ts";
import { recordRuns } from "../../capture/record.ts";
import { rangeRound } from "../../reference/diffraction/interference.ts";
import { DirectSound } from "../../reference/direct.ts";
import type { Arrival } from "../../reference/echogram.ts";
import { Surfaces } from "../../reference/surfaces.ts";
import { mediaOf, traceGeometryOf } from "../../reference/trace-input.ts";
import { distanceMetres, type Pair, type Scenario } from "../../scenario/scenario.ts";
import type { Audio } from "../../signal/audio.ts";
import { spectrumOf } from "../../signal/fft.ts";
import { dbToEnergy, energyToDb, mean, sum } from "../../signal/series.ts";
import { type CheckOptions, ONLY } from "./check-result.ts";

/** A third of an octave round each frequency at which formulas are evaluated. */
const RANGES = BAND_CENTRES_HZ.map((hz) => rangeRound(hz, 1 / 3));

export interface Prediction {
  arrivals: Arrival[];
  /** Per band, against the free field. */
  lossesDb: number[];
}

/** Of a still scenario. A path that is both reflected and diffracted is an early reflection, and is left out. */
export function predictDirect(scenario: Scenario, pairs: Pair[]): Prediction[] {
  const media = mediaOf(scenario);
  const direct = new DirectSound(new Surfaces(traceGeometryOf(scenario)), media, RANGES);
  return pairs.map((pair) => {
    const [arrivals, metres] = [direct.solve(pair, { reflections: false }).arrivals, distanceMetres(pair)];
    const lossesDb = media.map(({ airPerMetre }, band) =>
      energyToDb(Math.exp(-airPerMetre * metres) / metres ** 2 / sum(arrivals.map(({ energy }) => energy[band]))),
    );
    return { arrivals, lossesDb };
  });
}

/** One click with early reflections and late reverb off, loud enough for what the reference expects. */
export function directRun(scenario: Scenario, pair: Pair, prediction: Prediction, atSeconds?: number): Run {
  const { arrivals, lossesDb } = prediction;
  return shotRun(scenario, pair, {
    atSeconds,
    decaySeconds: Math.max(...arrivals.map(({ seconds }) => seconds)) - arrivals[0].seconds,
    expectedShare: dbToEnergy(-Math.min(...lossesDb)),
    properties: ONLY.direct,
  });
}

/** Of an omni response, in the third of an octave round each frequency at which formulas are evaluated. */
export function centreLevelsDb({ rateHz, channels }: Audio): number[] {
  const { size, bins } = spectrumOf(channels[0], rateHz / 4);
  return RANGES.map(({ lowHz, highHz }) => {
    const [from, to] = [lowHz, highHz].map((edge) => 2 * Math.round((edge * size) / rateHz));
    return energyToDb(2 * mean(bins.subarray(from, to).map((part) => part * part)));
  });
}

/** Per pair and band, in a still scenario. */
export async function captureLossesDb(
  scenario: Scenario,
  pairs: Pair[],
  predictions: Prediction[],
  options: CheckOptions,
): Promise<number[][]> {
  const runs = [
    ...pairs.map((pair) => freeFieldRun(scenario, pair)),
    ...pairs.map((pair, i) => directRun(scenario, pair, predictions[i])),
  ];
  const { heard } = await recordRuns(scenario, runs, options);
  const levels = heard.map(([response]) => centreLevelsDb(response));
  return pairs.map((_, i) => levels[i].map((freeDb, band) => freeDb - levels[pairs.length + i][band]));
}
