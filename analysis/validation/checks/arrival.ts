// The check `arrival`: the direction and the delay of the direct sound, against the reference's strongest path.
import { freeFieldRun } from "../../capture/capture.ts";
import { recordRuns } from "../../capture/record.ts";
import { MID } from "../../metrics/bands.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import { pairName, pairsOf, type Scenario } from "../../scenario/scenario.ts";
import { frozenAt } from "../../scenario/timeline.ts";
import { type Audio, frameEnergy, peakAmplitude } from "../../signal/audio.ts";
import { indexOfMax } from "../../signal/series.ts";
import { type CheckOptions, type CheckOutput, shown, within } from "./check-result.ts";
import { centreLevelsDb, directRun, predictDirect } from "./direct-loss.ts";
import { directionFindings, directionOf, turnedRuns } from "./direction.ts";

/** One in free field, one facing the source, and three turned. */
const RUNS_PER_PAIR = 5;

/** The renderer's filters have linear phase, so a dull arrival peaks when a bright one would. */
function peakSeconds(audio: Audio): number {
  return peakAmplitude(audio) > 0 ? indexOfMax(frameEnergy(audio.channels)) / audio.rateHz : Number.NaN;
}

/** Played with the scenario's motion, so that a piece can be added in the frame of the shot. */
export async function checkArrival(
  given: Scenario,
  check: CheckOf<"arrival">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const [still, { atSeconds }] = [frozenAt(given), given.shots[0]];
  const places = pairsOf(still);
  const predictions = predictDirect(still, places);
  const strongest = predictions.map(({ arrivals }) => arrivals[indexOfMax(arrivals.map(({ energy }) => energy[MID]))]);
  const runs = pairsOf(given).flatMap((pair, i) => {
    const run = directRun(given, pair, predictions[i], atSeconds);
    return [freeFieldRun(given, pair, atSeconds), run, ...turnedRuns(run, strongest[i].direction)];
  });
  const { heard } = await recordRuns(given, runs, { ...options, mode: "speakers" });
  const findings = places.flatMap((pair, i) => {
    const [free, faced, ...turned] = heard.slice(RUNS_PER_PAIR * i, RUNS_PER_PAIR * (i + 1)).map(([audio]) => audio);
    const [name, { seconds, direction: expected }] = [pairName(pair), strongest[i]];
    const foundSeconds = predictions[i].arrivals[0].seconds + peakSeconds(faced) - peakSeconds(free);
    // In the last of the turned runs, the arrival lies straight ahead, as in free field.
    const lossDb = centreLevelsDb(free)[MID] - centreLevelsDb(turned[2])[MID];
    const found = directionOf(turned, expected);
    return [
      within(`${name}: delay`, "ms", 1000 * foundSeconds, 1000 * seconds, check.within_ms),
      ...directionFindings(name, { found, expected, receiver: pair.receiver.position }, check),
      shown(`${name}: loss at 800 Hz`, "dB", lossDb, predictions[i].lossesDb[MID]),
    ];
  });
  return {
    method:
      "The strongest arrival of a new player, with early reflections and reverb off, beside the reference's taut path.",
    findings,
  };
}
