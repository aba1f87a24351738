// The check `pitch`: the Doppler shift of a moving tone, against the formula.
import { TONE } from "../../capture/plan.ts";
import { recordRuns } from "../../capture/record.ts";
import { pitchTrackHz } from "../../metrics/tone.ts";
import { emissionSeconds } from "../../reference/doppler.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import { type Pair, pairName, pairsOf, type Scenario } from "../../scenario/scenario.ts";
import type { Audio } from "../../signal/audio.ts";
import { atMost, type CheckOptions, type CheckOutput, ONLY } from "./check-result.ts";
import { restAfter, toneRun } from "./tone-run.ts";

/** A fifth of a tick, so that a pitch that steps with the ticks shows. */
const STEP_SECONDS = 0.01;
/** Spare silence between two runs. Chosen by hand: more only lengthens the capture. */
const REST_SECONDS = 0.2;

const cents = (ratio: number) => 1200 * Math.log2(ratio);

/** `audio` starts as the tone does. The pitch is judged from when the tone has arrived and faded in. */
export function judgePitch(scenario: Scenario, pair: Pair, check: CheckOf<"pitch">, audio: Audio) {
  const [{ atSeconds }] = scenario.shots;
  const leftAt = (seconds: number) => emissionSeconds(scenario, pair, atSeconds + seconds) - atSeconds;
  let from = 0;
  while (from < check.seconds && leftAt(from) < TONE.fadeSeconds) from += STEP_SECONDS;
  const found = pitchTrackHz(audio, from, check.seconds - TONE.fadeSeconds, STEP_SECONDS).map((hz) =>
    cents(hz / check.hz),
  );
  const times = found.map((_, i) => from + i * STEP_SECONDS);
  const expected = times.map((time) => cents((leftAt(time + STEP_SECONDS) - leftAt(time)) / STEP_SECONDS));
  const errors = found.map((value, i) => value - expected[i]);
  const isFar = (time: number) => (time - leftAt(time)) * scenario.air.speedMetresPerSecond >= check.beyond_metres;
  const largest = (values: number[]) => (values.length > 0 ? Math.max(...values.map(Math.abs)) : Number.NaN);
  return {
    found,
    expected,
    errorCents: largest(errors.filter((_, i) => isFar(times[i]))),
    stepCents: largest(errors.slice(1).map((error, i) => error - errors[i])),
  };
}

export async function checkPitch(
  scenario: Scenario,
  check: CheckOf<"pitch">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const pairs = pairsOf(scenario);
  const runs = pairs.flatMap((pair) => {
    const run = toneRun(scenario, pair, check);
    const lagSeconds = run.seconds - emissionSeconds(scenario, pair, run.seconds);
    const sounds = run.sounds.map((sound) => ({ ...sound, properties: ONLY.direct }));
    return [{ ...run, sounds }, restAfter(run, lagSeconds + REST_SECONDS)];
  });
  const { heard } = await recordRuns(scenario, runs, options);
  const results = pairs.map((pair, i) => {
    const [audio] = heard[2 * i];
    return { name: pairName(pair), audio, ...judgePitch(scenario, pair, check, audio) };
  });
  return {
    method: `The pitch of a ${check.hz} Hz tone's direct sound in every 10 ms, against Doppler's formula. A step is a change of the error between one 10 ms and the next.`,
    findings: results.flatMap(({ name, errorCents, stepCents }) => [
      atMost(`${name}: error beyond ${check.beyond_metres} m`, "cents", errorCents, check.within_cents),
      atMost(`${name}: largest step`, "cents", stepCents, check.within_cents),
    ]),
    plots: results.map(({ name, found, expected }) => ({
      title: `Pitch, ${name}`,
      xUnit: "s",
      yUnit: "ct",
      curves: [
        { name: "omni", step: STEP_SECONDS, values: found },
        { name: "reference", step: STEP_SECONDS, values: expected },
      ],
    })),
    clips: results.slice(0, 1),
  };
}
