// The check `dig`: how soon an edit of voxels is heard in the direct sound.
import { recordRuns } from "../../capture/record.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import { pairName, pairsOf, type Scenario } from "../../scenario/scenario.ts";
import { frameEnergy } from "../../signal/audio.ts";
import { energyToDb, rebin } from "../../signal/series.ts";
import { atLeast, atMost, type CheckOptions, type CheckOutput, ONLY } from "./check-result.ts";
import { TONE_UNIT_SIZE } from "./tone-run.ts";

const TONE_HZ = 1000;
/** Two whole periods of the tone, so that a bin's level does not depend on its phase. */
const BIN_SECONDS = 0.002;
/** The tone plays this long before and after the edit. Chosen by hand: less leaves it no time to settle. */
const AROUND_SECONDS = 0.6;
/** After the edit. It ends before the tone fades out. */
const JUDGED_SECONDS = 0.35;
/** The edit counts as heard once the level stays this near to its final value. */
const HEARD_DB = 3;
const LEAST_CHANGE_DB = 2 * HEARD_DB;
const FLOOR_DB = -120;

export async function checkDig(scenario: Scenario, check: CheckOf<"dig">, options: CheckOptions): Promise<CheckOutput> {
  const [pair] = pairsOf(scenario);
  const tone = { hz: TONE_HZ, seconds: 2 * AROUND_SECONDS };
  const sound = {
    source: pair.source,
    atSeconds: check.at - AROUND_SECONDS,
    tone,
    unitSize: TONE_UNIT_SIZE,
    properties: ONLY.direct,
  };
  const run = { seconds: check.at + AROUND_SECONDS, hasLevel: true, receiver: pair.receiver, sounds: [sound] };
  const [audio] = (await recordRuns(scenario, [{ ...run, forwards: [0, 0, -1] }], options)).heard[0];
  const binFrames = BIN_SECONDS * audio.rateHz;
  const binAt = (seconds: number) => Math.round((AROUND_SECONDS + seconds) / BIN_SECONDS);
  const levelsDb = rebin(frameEnergy(audio.channels), binFrames)
    .subarray(binAt(0), binAt(JUDGED_SECONDS))
    .map((energy) => Math.max(energyToDb(energy / binFrames), FLOOR_DB));
  const finalDb = levelsDb[levelsDb.length - 1];
  const heardBin = levelsDb.findLastIndex((level) => Math.abs(level - finalDb) > HEARD_DB) + 1;
  return {
    method: `${pairName(pair)}: the direct sound of a tone, from the frame of the edit at ${check.at} s.`,
    findings: [
      atLeast("Change in level", "dB", Math.abs(finalDb - levelsDb[0]), LEAST_CHANGE_DB),
      atMost(`Within ${HEARD_DB} dB of its new level after`, "ms", 1000 * heardBin * BIN_SECONDS, check.within_ms),
    ],
    plots: [
      {
        title: "Level after the edit",
        xUnit: "s",
        yUnit: "dB",
        curves: [{ name: "omni", step: BIN_SECONDS, values: levelsDb }],
      },
    ],
  };
}
