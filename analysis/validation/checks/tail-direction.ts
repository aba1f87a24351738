// The check `tail_direction`: the mean direction of the late reverb, against the reference.
import { shotRun } from "../../capture/capture.ts";
import { recordRuns } from "../../capture/record.ts";
import { MID } from "../../metrics/bands.ts";
import { LATE_START_SECONDS } from "../../metrics/decay.ts";
import { onsetFrame } from "../../metrics/onset.ts";
import { estimateDecaySeconds } from "../../reference/decay-estimate.ts";
import { peakShare, traceReference } from "../../reference/reference.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import { type Point, pairName, type Scenario } from "../../scenario/scenario.ts";
import { frozenAt } from "../../scenario/timeline.ts";
import { type Audio, sliceAudio } from "../../signal/audio.ts";
import { withEnoughPairs } from "../enough-pairs.ts";
import { type CheckOptions, type CheckOutput, shown } from "./check-result.ts";
import { directionFindings, directionOf, turnedRuns } from "./direction.ts";

/** The share of the decay time that is recorded. By then the reverb is 30 dB down, and no longer moves the mean. */
const RECORDED_SHARE_OF_DECAY = 0.5;

function lateReverbOf(response: Audio): Audio {
  return sliceAudio(response, (onsetFrame(response) ?? 0) + Math.round(LATE_START_SECONDS * response.rateHz));
}

export async function checkTailDirection(
  given: Scenario,
  check: CheckOf<"tail_direction">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const scenario = frozenAt(given);
  // Traced as for a comparison of levels, so that one trace serves both.
  const { echograms: all } = await traceReference(withEnoughPairs(scenario), options);
  const echograms = all.filter(({ receiver }) => scenario.receivers.includes(receiver));
  const decaySeconds = RECORDED_SHARE_OF_DECAY * estimateDecaySeconds(scenario);
  const runs = echograms.flatMap((echogram) => {
    const run = shotRun(scenario, echogram, { decaySeconds, expectedShare: peakShare(echogram) });
    return turnedRuns(run, echogram.lateDirections[MID]);
  });
  const { heard } = await recordRuns(scenario, runs, { ...options, mode: "speakers" });
  const findings = echograms.flatMap((echogram, i) => {
    const expected: Point = echogram.lateDirections[MID];
    const lateParts = heard.slice(3 * i, 3 * (i + 1)).map(([response]) => lateReverbOf(response));
    const [name, found] = [pairName(echogram), directionOf(lateParts, expected)];
    return [
      ...directionFindings(name, { found, expected, receiver: echogram.receiver.position }, check),
      shown(`${name}: focus, 0 diffuse to 1 beam`, "", Math.hypot(...found), Math.hypot(...expected)),
    ];
  });
  return {
    method: "The mean direction of what follows the first 50 ms, from its balance on speakers as the listener turns.",
    findings,
  };
}
