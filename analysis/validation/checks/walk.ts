// The check `walk`: the reflected level of shots fired in motion, against the reference where the listener then is.
import { unitSizeFor } from "../../capture/capture.ts";
import type { Run } from "../../capture/plan.ts";
import { recordRuns } from "../../capture/record.ts";
import { bandEnergies, ENGINE_BAND_NAMES, ENGINE_BANDS, impulseShare } from "../../metrics/bands.ts";
import { estimateDecaySeconds } from "../../reference/decay-estimate.ts";
import { BIN_SECONDS, withArrivals } from "../../reference/echogram.ts";
import { type Echogram, traceReference } from "../../reference/reference.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import { distanceMetres, type Point, pairName, pairsOf, type Scenario } from "../../scenario/scenario.ts";
import { frozenAt, momentsOf } from "../../scenario/timeline.ts";
import { type Audio, frameCount, sliceAudio } from "../../signal/audio.ts";
import { energyToDb, mean, sum } from "../../signal/series.ts";
import { MIN_PAIRS, shifted, shiftRoomMetres, shiftsWithin } from "../enough-pairs.ts";
import { atMost, boundScaleOf, type CheckOptions, type CheckOutput, ONLY, shown } from "./check-result.ts";

/** Recorded after the last reverb should have ended. Chosen by hand: more only lengthens the capture. */
const SPARE_SECONDS = 0.3;
/** The listener is followed for this share of the last shot's decay time, by when it is 20 dB down. */
const LAST_STATION_SHARE_OF_DECAY = 1 / 3;

/** The reference at one moment of the walk, for the shots that can still be heard then. */
interface Station {
  atSeconds: number;
  /** By shot, then per shift. */
  echograms: Map<number, Echogram[]>;
}

/**
 * Per shot and band: the mean over shifts of all that arrives until the next shot, from this and earlier ones. Each shot
 * stays where it was fired, and is heard where the listener is by then: between one station and the next.
 */
export function expectedLevelsDb(stations: Station[], times: number[]): number[][] {
  const heardAt = (shot: number, shift: number, band: number) => {
    const [here, next] = [stations[shot], stations[shot + 1]];
    const untilSeconds = times[shot + 1] ?? Number.POSITIVE_INFINITY;
    let energy = 0;
    for (const station of [here, next]) {
      for (const [fired, echograms] of station.echograms) {
        const { reflected, arrivals } = echograms[shift];
        const bent = arrivals.filter(({ isReflected }) => isReflected);
        for (const [bin, value] of withArrivals(reflected[band], bent, band).entries()) {
          const seconds = times[fired] + (bin + 0.5) * BIN_SECONDS;
          if (seconds < here.atSeconds || seconds >= untilSeconds) continue;
          const onward = Math.min(1, (seconds - here.atSeconds) / (next.atSeconds - here.atSeconds));
          energy += value * (station === next ? onward : 1 - onward);
        }
      }
    }
    return energy;
  };
  return times.map((_, shot) => {
    const shifts = [...(stations[shot].echograms.get(shot) ?? []).keys()];
    return ENGINE_BANDS.map((_, band) => mean(shifts.map((shift) => energyToDb(heardAt(shot, shift, band)))));
  });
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
  const tolerances = { ...given.tolerances, lateDecayPercent: [null, null, null], envelope: undefined };
  const scenario = { ...given, sources: [pair.source], receivers: [pair.receiver], tolerances };
  const [moments, times] = [momentsOf(scenario), scenario.shots.map(({ atSeconds }) => atSeconds)];
  const decaySeconds = moments.map(estimateDecaySeconds);
  const last = moments.length - 1;
  const stationTimes = [...times, times[last] + LAST_STATION_SHARE_OF_DECAY * decaySeconds[last]];
  const stills = stationTimes.map((atSeconds) => frozenAt(scenario, atSeconds));
  const shifts = shiftsWithin(Math.min(...stills.map((at) => shiftRoomMetres(at, at.receivers[0]))), MIN_PAIRS);
  const stations: Station[] = [];
  let uncertainDb = 0;
  for (const [i, still] of stills.entries()) {
    const receivers = shifted(still.receivers[0], shifts);
    const echograms = new Map<number, Echogram[]>();
    for (const [shot, { sources }] of moments.slice(0, i + 1).entries()) {
      if (times[shot] + decaySeconds[shot] < times[i - 1]) continue;
      const reference = await traceReference({ ...still, sources, receivers }, options);
      echograms.set(shot, reference.echograms);
      uncertainDb = Math.max(uncertainDb, reference.uncertainty.levelDb);
    }
    stations.push({ atSeconds: stationTimes[i], echograms });
  }
  const places = moments.map((moment) => pairsOf(moment)[0]);
  const unitSize = Math.min(...places.map((place) => unitSizeFor(place)));
  const travelSeconds = distanceMetres(places[last]) / scenario.air.speedMetresPerSecond;
  const seconds = times[last] + travelSeconds + decaySeconds[last] + SPARE_SECONDS;
  const sounds = times.map((atSeconds) => ({ source: pair.source, atSeconds, unitSize, properties: ONLY.reflected }));
  const forwards: Point = [0, 0, -1];
  const runs = shifts.map((shift): Run => ({ seconds, hasLevel: true, ...pair, shift, forwards, sounds }));
  const walks = (await recordRuns(scenario, runs, options)).heard.map(heardLevelsDb);
  const expected = expectedLevelsDb(stations, times);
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
