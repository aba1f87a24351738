// The check `ambience`: the level and direction of noise from the sky along a walk, against the reference.
import { Vector3 } from "three";
import { NOISE, type Run } from "../../capture/plan.ts";
import { recordRuns } from "../../capture/record.ts";
import { bandEnergies, ENGINE_BAND_NAMES, ENGINE_BANDS, impulseShare, LOW, MID } from "../../metrics/bands.ts";
import type { SkyTrace } from "../../reference/sky.ts";
import { traceSkies } from "../../reference/trace-all.ts";
import { mediaOf, traceGeometryOf } from "../../reference/trace-input.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { frozenAt, positionAt } from "../../scenario/timeline.ts";
import { type Audio, sliceAudio } from "../../signal/audio.ts";
import { energyToDb, mean, sum } from "../../signal/series.ts";
import {
  atLeast,
  atMost,
  boundScaleOf,
  type CheckOptions,
  type CheckOutput,
  type Finding,
  shown,
  within,
} from "./check-result.ts";
import { directionFindings, directionOf, turnedRuns } from "./direction.ts";

type AmbienceCheck = CheckOf<"ambience">;

/** Between two readings along the walk. Chosen by hand: less resolves a doorway better, but each is noisier. */
const STEP_METRES = 0.25;
/** The reference is traced at every second step. */
const STEPS_PER_REFERENCE = 2;
/** Repeats of the walk, each with other rays and noise. Chosen by hand: more finds rarer errors, and takes longer. */
const WALKS = 4;
/** The standard error to which the reference is traced. Halving it takes four times the rays. */
const ERROR_DB = 0.2;
/** A weak direction in a diffuse field needs far more rays than its level does. */
const DIRECTION_ERROR_DB = 0.05;
const SETTLE_SECONDS = 1.5;
/** The time over which a standing listener's noise is averaged, after `SETTLE_SECONDS`. Less is noisier. */
const STANDING_SECONDS = 2.5;

function skyRun({ receivers }: Scenario, seconds: number): Run {
  return { seconds, hasLevel: true, hasAmbience: true, receiver: receivers[0], forwards: [0, 0, -1], sounds: [] };
}

/** Per time and band. */
async function skiesAt(scenario: Scenario, times: number[], errorDb: number, bands = [0, 1, 2]): Promise<SkyTrace[][]> {
  const jobs = times.flatMap((seconds, index) => {
    const still = frozenAt(scenario, seconds);
    const [geometry, media] = [traceGeometryOf(still), mediaOf(still)];
    return bands.map((band) => ({
      geometry,
      medium: media[band],
      listener: still.receivers[0].position,
      seed: 3 * index + band,
      errorDb,
    }));
  });
  const traces = await traceSkies(jobs, { name: `the sky of ${scenario.name}`, cache: true });
  return times.map((_, index) => traces.slice(index * bands.length, (index + 1) * bands.length));
}

/** Per band and stretch of time: the level against the noise played flat. */
function levelsDb(audio: Audio, stretches: number[][]): number[][] {
  const { rateHz, channels } = audio;
  return bandEnergies(audio, ENGINE_BANDS).map((energy, band) =>
    stretches.map((times) => {
      const [from, until] = times.map((seconds) => Math.round(seconds * rateHz));
      const flatPower = (NOISE.amplitude ** 2 / 3) * impulseShare(ENGINE_BANDS[band], rateHz);
      return energyToDb(sum(energy, from, until) / (until - from) / channels.length / flatPower);
    }),
  );
}

/** From the start to the end of each step of the walk. */
function stepsOf(scenario: Scenario, { from, until }: AmbienceCheck): number[][] {
  const placeAt = (seconds: number) => new Vector3(...positionAt(scenario, scenario.receivers[0], seconds));
  const steps: number[][] = [];
  for (let [start, seconds] = [from, from]; seconds <= until; seconds += 0.001) {
    if (placeAt(seconds).distanceTo(placeAt(start)) < STEP_METRES) continue;
    steps.push([start, seconds]);
    start = seconds;
  }
  return steps;
}

async function checkWalking(
  scenario: Scenario,
  check: AmbienceCheck,
  options: CheckOptions,
): Promise<Omit<CheckOutput, "method">> {
  const steps = stepsOf(scenario, check);
  if (steps.length < 2) return { findings: [atLeast("Steps of 0.25 m in the walk", "", steps.length, 2)] };
  const judged = [...steps.keys()].filter((step) => step % STEPS_PER_REFERENCE === 0);
  const skies = await skiesAt(
    scenario,
    judged.map((step) => mean(steps[step])),
    ERROR_DB * (options.uncertaintyScale ?? 1),
  );
  const runs = Array.from({ length: WALKS }, () => skyRun(scenario, check.until));
  const { whole } = await recordRuns(scenario, runs, options);
  const walks = whole.map((audio) => levelsDb(audio, steps));
  const bands = ENGINE_BAND_NAMES.map((name, band) => {
    const each = walks.map((walk) => walk[band]);
    // The noise itself wavers by a decibel in the narrow low band, so there the walks are averaged.
    const found = band === LOW ? [steps.map((_, step) => mean(each.map((levels) => levels[step])))] : each;
    return { name, found, wanted: skies.map((sky) => energyToDb(sky[band].energy)), boundScale: boundScaleOf(band) };
  });
  const findings = bands.flatMap(({ name, found, wanted, boundScale }) => {
    const errors = found.flatMap((levels) => judged.map((step, index) => Math.abs(levels[step] - wanted[index])));
    const changes = found.flatMap((levels) => levels.slice(1).map((level, step) => Math.abs(level - levels[step])));
    return [
      atMost(`Worst error, ${name}`, "dB", Math.max(...errors), boundScale * check.within_db),
      atMost(`Largest step, ${name}`, "dB", Math.max(...changes), boundScale * check.step_db),
    ];
  });
  return {
    findings: [
      ...findings,
      shown("Uncertainty of the reference", "dB", Math.max(...skies.flat().map(({ errorDb }) => errorDb))),
    ],
    plots: bands.map(({ name, found, wanted }) => ({
      title: `Level along the walk, ${name}`,
      xUnit: "m",
      yUnit: "dB",
      curves: [
        { name: "omni", step: STEP_METRES, values: found[0] },
        { name: "reference", step: STEP_METRES * STEPS_PER_REFERENCE, values: wanted },
      ],
    })),
    clips: [{ name: "the walk", audio: whole[0] }],
  };
}

async function checkDirections(
  scenario: Scenario,
  { direction }: AmbienceCheck,
  options: CheckOptions,
): Promise<Finding[]> {
  if (!direction) return [];
  const skies = await skiesAt(scenario, direction.at, DIRECTION_ERROR_DB * Math.sqrt(options.uncertaintyScale ?? 1), [
    MID,
  ]);
  const findings: Finding[] = [];
  for (const [index, seconds] of direction.at.entries()) {
    const [still, expected] = [frozenAt(scenario, seconds), skies[index][0].direction];
    const runs = turnedRuns(skyRun(still, SETTLE_SECONDS + STANDING_SECONDS), expected);
    const { whole } = await recordRuns(still, runs, { ...options, mode: "speakers" });
    const found = directionOf(
      whole.map((audio) => sliceAudio(audio, Math.round(SETTLE_SECONDS * audio.rateHz))),
      expected,
    );
    const name = `Standing as at ${seconds} s`;
    findings.push(
      ...directionFindings(name, { found, expected, receiver: still.receivers[0].position }, direction),
      shown(`${name}: focus, 0 diffuse to 1 beam`, "", Math.hypot(...found), Math.hypot(...expected)),
    );
  }
  return findings;
}

/** Played with the scenario's motion, so that a door shuts while the ambience sounds. */
async function checkBass(
  scenario: Scenario,
  { bass, within_db }: AmbienceCheck,
  options: CheckOptions,
): Promise<Finding[]> {
  if (!bass) return [];
  const [sky] = await skiesAt(scenario, [bass.at], ERROR_DB * (options.uncertaintyScale ?? 1));
  const { whole } = await recordRuns(scenario, [skyRun(scenario, bass.at + STANDING_SECONDS)], options);
  const found = levelsDb(whole[0], [[bass.at, bass.at + STANDING_SECONDS]]).flat();
  return [
    atLeast(`At ${bass.at} s: low over mid`, "dB", found[LOW] - found[MID], bass.over_mid_db),
    ...ENGINE_BAND_NAMES.map((name, band) =>
      within(
        `At ${bass.at} s: level, ${name}`,
        "dB",
        found[band],
        energyToDb(sky[band].energy),
        boundScaleOf(band) * within_db,
      ),
    ),
  ];
}

/** Of the first receiver. */
export async function checkAmbience(
  scenario: Scenario,
  check: AmbienceCheck,
  options: CheckOptions,
): Promise<CheckOutput> {
  const walking = await checkWalking(scenario, check, options);
  return {
    ...walking,
    method: `White noise from the sky, against the same played flat. The worst of ${WALKS} walks, in steps of ${STEP_METRES} m; in the low band their mean.`,
    findings: [
      ...walking.findings,
      ...(await checkDirections(scenario, check, options)),
      ...(await checkBass(scenario, check, options)),
    ],
  };
}
