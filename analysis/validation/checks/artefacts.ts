// The check `artefacts`: clicks in a steady tone while the scene changes.
import { recordRuns } from "../../capture/record.ts";
import { ARTEFACT_STEP_SECONDS, artefactLevelsDb } from "../../metrics/tone.ts";
import { estimateDecaySeconds } from "../../reference/decay-estimate.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import { pairName, pairsOf, type Scenario } from "../../scenario/scenario.ts";
import { frozenAt } from "../../scenario/timeline.ts";
import { type Audio, frameCount, peakAmplitude, sliceAudio } from "../../signal/audio.ts";
import { indexOfMax } from "../../signal/series.ts";
import { atLeast, atMost, type CheckOptions, type CheckOutput } from "./check-result.ts";
import { restAfter, toneRun } from "./tone-run.ts";

const MODES = ["omni", "headphones"] as const;
/** The tone's own start and end are not judged. */
const UNJUDGED_SECONDS = 0.4;
/** Each run also plants a click this far over the bound, to prove that the detector would find one. */
const PLANTED_OVER_BOUND_DB = 6;
const NEARBY_SECONDS = 0.3;

function judgedLevelsDb(audio: Audio, hz: number): Float64Array {
  const steps = Math.round(UNJUDGED_SECONDS / ARTEFACT_STEP_SECONDS);
  return artefactLevelsDb(audio, hz).subarray(steps, -steps);
}

/** What the detector reads where one sample in the middle of a recording is off by so much of the tone's peak. */
function plantedClickDb(audio: Audio, hz: number, levelDb: number): number {
  const [middle, reach] = [frameCount(audio) >> 1, Math.round(NEARBY_SECONDS * audio.rateHz)];
  const size = peakAmplitude(sliceAudio(audio, middle - reach, middle + reach)) * 10 ** (levelDb / 20);
  const channels = audio.channels.map((channel) => channel.with(middle, channel[middle] + size));
  return artefactLevelsDb({ ...audio, channels }, hz)[Math.floor(middle / audio.rateHz / ARTEFACT_STEP_SECONDS)];
}

export async function checkArtefacts(
  scenario: Scenario,
  check: CheckOf<"artefacts">,
  options: CheckOptions,
): Promise<CheckOutput> {
  const [pairs, restSeconds] = [pairsOf(scenario), estimateDecaySeconds(frozenAt(scenario))];
  const runs = pairs.map((pair) => toneRun(scenario, pair, check)).flatMap((run) => [run, restAfter(run, restSeconds)]);
  const takes: { mode: string; name: string; audio: Audio; levelsDb: Float64Array }[] = [];
  for (const mode of MODES) {
    const { heard } = await recordRuns(scenario, runs.slice(0, -1), { ...options, mode });
    for (const [i, pair] of pairs.entries()) {
      const [audio] = heard[2 * i];
      takes.push({ mode, name: pairName(pair), audio, levelsDb: judgedLevelsDb(audio, check.hz) });
    }
  }
  const startSeconds = scenario.shots[0].atSeconds + UNJUDGED_SECONDS;
  const stepAt = (seconds: number) => Math.max(0, Math.round((seconds - startSeconds) / ARTEFACT_STEP_SECONDS));
  const named = Object.entries(check.phases);
  const phases = named.length > 0 ? named : [["all", 0] as const];
  const findings = takes.flatMap(({ mode, name, levelsDb }) =>
    phases.map(([phase, at], i) => {
      const from = i === 0 ? 0 : stepAt(at);
      const part = levelsDb.subarray(from, stepAt(phases[i + 1]?.[1] ?? Infinity));
      const seconds = startSeconds + (from + indexOfMax(part)) * ARTEFACT_STEP_SECONDS;
      const worstDb = part.length > 0 ? part.reduce((most, level) => Math.max(most, level)) : Number.NaN;
      return atMost(`${name}, ${mode}, ${phase}: worst at ${seconds.toFixed(2)} s`, "dB", worstDb, check.under_db);
    }),
  );
  const plantedDb = check.under_db + PLANTED_OVER_BOUND_DB;
  const readDb = plantedClickDb(takes[0].audio, check.hz, plantedDb);
  return {
    method: `The peak of all that lies over 200 Hz from a ${check.hz} Hz tone, against the tone's peak within 0.25 s.`,
    findings: [...findings, atLeast(`A click planted at ${plantedDb} dB reads`, "dB", readDb, check.under_db)],
    plots: pairs.map((pair) => ({
      title: `Artefacts, ${pairName(pair)}`,
      xUnit: "s",
      yUnit: "dB",
      curves: takes
        .filter(({ name }) => name === pairName(pair))
        .map(({ mode, levelsDb }) => ({
          name: mode,
          start: startSeconds,
          step: ARTEFACT_STEP_SECONDS,
          values: levelsDb,
        })),
    })),
    clips: takes.slice(pairs.length),
  };
}
