// The check `walk`: the reflected level of shots fired in motion, against the reference at each shot's place.
import { unitSizeFor } from "../../capture/capture.ts";
import type { Run } from "../../capture/plan.ts";
import { recordRuns } from "../../capture/record.ts";
import { bandEnergies, ENGINE_BAND_NAMES, ENGINE_BANDS, impulseShare } from "../../metrics/bands.ts";
import { estimateDecaySeconds } from "../../reference/decay-estimate.ts";
import { BIN_SECONDS } from "../../reference/echogram.ts";
import { type Reference, traceReference } from "../../reference/reference.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import { distanceMetres, type Point, pairName, pairsOf, type Scenario } from "../../scenario/scenario.ts";
import { momentsOf } from "../../scenario/timeline.ts";
import { type Audio, frameCount, sliceAudio } from "../../signal/audio.ts";
import { energyToDb, mean, sum } from "../../signal/series.ts";
import { MIN_PAIRS, shifted, shiftRoomMetres, shiftsWithin } from "../enough-pairs.ts";
import { atMost, boundScaleOf, type CheckOptions, type CheckOutput, ONLY, shown } from "./check-result.ts";

/** Recorded after the last reverb should have ended. Chosen by hand: more only lengthens the capture. */
const SPARE_SECONDS = 0.3;

/** Per shot and band: the mean over shifts of all that arrives until the next shot, from this and earlier ones. */
function expectedLevelsDb(references: Reference[], times: number[]): number[][] {
  const binOf = (seconds: number) => Math.round(seconds / BIN_SECONDS);
  return references.map(({ echograms }, shot) =>
    ENGINE_BANDS.map((_, band) => {
      const levels = echograms.map((_, shift) => {
        const shares = references.slice(0, shot + 1).map((earlier, i) => {
          const [from, to] = [times[shot], times[shot + 1] ?? Infinity].map((time) => binOf(time - times[i]));
          return sum(earlier.echograms[shift].reflected[band], from, to);
        });
        return energyToDb(sum(shares));
      });
      return mean(levels);
    }),
  );
}

/** The same for one walk. Each shot's audio runs to the end of the walk. */
function heardLevelsDb(shots: Audio[]): number[][] {
  return shots.map((audio, i) => {
    const own = sliceAudio(audio, 0, frameCount(audio) - (i + 1 < shots.length ? frameCount(shots[i + 1]) : 0));
    return bandEnergies(own, ENGINE_BANDS).map((energy, band) =>
      energyToDb(sum(energy) / own.channels.length / impulseShare(ENGINE_BANDS[band], own.rateHz)),
    );
  });
}

/** Of the first source and the first receiver. */
export async function checkWalk(given: Scenario, check: CheckOf<"walk">, options: CheckOptions): Promise<CheckOutput> {
  const [pair] = pairsOf(given);
  const tolerances = { ...given.tolerances, lateDecayPercent: [null, null, null] };
  const scenario = { ...given, sources: [pair.source], receivers: [pair.receiver], tolerances };
  const [moments, times] = [momentsOf(scenario), scenario.shots.map(({ atSeconds }) => atSeconds)];
  const shifts = shiftsWithin(Math.min(...moments.map((at) => shiftRoomMetres(at, at.receivers[0]))), MIN_PAIRS);
  const references: Reference[] = [];
  for (const moment of moments) {
    references.push(await traceReference({ ...moment, receivers: shifted(moment.receivers[0], shifts) }, options));
  }
  const places = moments.map((moment) => pairsOf(moment)[0]);
  const unitSize = Math.min(...places.map((place) => unitSizeFor(place)));
  const last = moments.length - 1;
  const travelSeconds = distanceMetres(places[last]) / scenario.air.speedMetresPerSecond;
  const seconds = times[last] + travelSeconds + estimateDecaySeconds(moments[last]) + SPARE_SECONDS;
  const sounds = times.map((atSeconds) => ({ source: pair.source, atSeconds, unitSize, properties: ONLY.reflected }));
  const forwards: Point = [0, 0, -1];
  const runs = shifts.map((shift): Run => ({ seconds, hasLevel: true, ...pair, shift, forwards, sounds }));
  const walks = (await recordRuns(scenario, runs, options)).heard.map(heardLevelsDb);
  const expected = expectedLevelsDb(references, times);
  const bands = ENGINE_BAND_NAMES.map((name, band) => ({
    name,
    boundScale: boundScaleOf(band),
    found: times.map((_, shot) => mean(walks.map((walk) => walk[shot][band]))),
    wanted: expected.map((levels) => levels[band]),
  }));
  const findings = bands.flatMap(({ name, boundScale, found, wanted }) => {
    const errors = found.map((level, shot) => Math.abs(level - wanted[shot]));
    return [
      atMost(`RMS error, ${name}`, "dB", Math.sqrt(mean(errors.map((error) => error ** 2))), boundScale * check.rms_db),
      atMost(`Worst error, ${name}`, "dB", Math.max(...errors), boundScale * check.worst_db),
    ];
  });
  const uncertainDb = Math.max(...references.map(({ uncertainty }) => uncertainty.levelDb));
  return {
    method: `${pairName(pair)}: the reflected level of ${times.length} shots in motion, with the direct sound off, against a source 1 m away. Mean of ${MIN_PAIRS} shifted walks.`,
    findings: [...findings, shown("Uncertainty of the reference", "dB", uncertainDb)],
    plots: bands.map(({ name, found, wanted }) => ({
      title: `Reflected level by shot, ${name}`,
      xUnit: "",
      yUnit: "dB",
      curves: [
        { name: "omni", step: 1, values: found },
        { name: "reference", step: 1, values: wanted },
      ],
    })),
  };
}
