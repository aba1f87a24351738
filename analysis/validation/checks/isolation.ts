// The check `isolation`: sources at bad positions must not change another source's sound, or make the output non-
// finite.
import { UserError } from "../../../support/user-error.ts";
import { shotRun } from "../../capture/capture.ts";
import { type Run, TONE } from "../../capture/plan.ts";
import { recordRuns } from "../../capture/record.ts";
import { bandEnergies, ENGINE_BAND_NAMES, ENGINE_BANDS } from "../../metrics/bands.ts";
import { EDGE_SECONDS, withoutTone } from "../../metrics/tone.ts";
import { estimateDecaySeconds } from "../../reference/decay-estimate.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import { pairsOf, type Scenario } from "../../scenario/scenario.ts";
import { frozenAt } from "../../scenario/timeline.ts";
import { type Audio, frameCount, peakAmplitude, sliceAudio } from "../../signal/audio.ts";
import { energyToDb, sum } from "../../signal/series.ts";
import { atLeast, atMost, type CheckOptions, type CheckOutput, within } from "./check-result.ts";

/** The other sources sound a tone, which can be filtered out of the measured source's click. */
const TONE_HZ = 1000;
const TONE_UNIT_SIZE = 0.002;
const LEAD_SECONDS = 2 * EDGE_SECONDS;
/** Of full scale: ten of the recording's quantisation steps. Under this the others have not been heard, and prove nothing. */
const HEARD_DB = -100;

/** Per band, of the last `frames` of a recording and a little before them, without the tone. */
function shotLevelsDb(audio: Audio, frames: number): number[] {
  const from = frameCount(audio) - frames - Math.round(LEAD_SECONDS * audio.rateHz);
  return bandEnergies(withoutTone(sliceAudio(audio, from), TONE_HZ), ENGINE_BANDS).map((row) => energyToDb(sum(row)));
}

export async function checkIsolation(
  scenario: Scenario,
  check: CheckOf<"isolation">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const [{ atSeconds }] = scenario.shots;
  const shotSource = scenario.sources.find(({ name }) => name === check.witness);
  if (!shotSource) throw new UserError(`${scenario.name} needs its source "${check.witness}". Leave out --source.`);
  const still = frozenAt({ ...scenario, sources: [shotSource] });
  const decaySeconds = estimateDecaySeconds(still);
  const toneOf = (run: Run, source: typeof shotSource) => {
    const tone = { hz: TONE_HZ, seconds: run.seconds - TONE.fadeSeconds };
    return { source, atSeconds: 0, tone, unitSize: TONE_UNIT_SIZE };
  };
  // Rays are only traced while something plays, so the witness hums in the run alone, to have as many behind its shot.
  const alone = pairsOf(still).map((pair): Run => {
    const run = shotRun(still, pair, { atSeconds, decaySeconds });
    return { ...run, sounds: [...run.sounds, toneOf(run, pair.source)] };
  });
  const together = alone.map((run, i): Run => {
    const tones = scenario.sources.filter((source) => source !== shotSource).map((source) => toneOf(run, source));
    return { ...run, receiver: scenario.receivers[i], sounds: [{ ...run.sounds[0], source: shotSource }, ...tones] };
  });
  const atRest = await recordRuns(still, alone, options);
  const { heard, whole, nonFiniteFrames } = await recordRuns(scenario, together, options);
  const findings = scenario.receivers.flatMap(({ name }, i) => {
    const found = shotLevelsDb(whole[i], frameCount(heard[i][0]));
    const expected = shotLevelsDb(atRest.whole[i], frameCount(atRest.heard[i][0]));
    return ENGINE_BAND_NAMES.map((band, b) =>
      within(`${shotSource.name} → ${name}: change, ${band}`, "dB", found[b] - expected[b], 0, check.within_db),
    );
  });
  const before = whole.map((audio) => peakAmplitude(sliceAudio(audio, 0, Math.floor(atSeconds * audio.rateHz))));
  return {
    method: `A shot of “${shotSource.name}” while the other sources sound and all move, against the same shot alone and at rest.`,
    findings: [
      atMost("Frames on the Master bus that are not finite", "", nonFiniteFrames ?? Number.NaN, 0),
      atLeast("The others' peak before the shot", "dB", 20 * Math.log10(Math.min(...before)), HEARD_DB),
      ...findings,
    ],
  };
}
