// Checks a recorded tour for errors, clipping and silence. The game's log gives the times of its stops.
import { CLIPPING_AMPLITUDE, type Movie } from "../../analysis/capture/movie.ts";
import { type Audio, frameCount, frameEnergy, peakAmplitude, sliceAudio } from "../../analysis/signal/audio.ts";
import { energyToDb, mean } from "../../analysis/signal/series.ts";
import { complaintsIn } from "../../support/godot/run.ts";

export interface Stop {
  name: string;
  fromSeconds: number;
  untilSeconds: number;
  /** RMS over both channels, below full scale. */
  levelDb: number;
  peakDb: number;
}

export interface TourVerdict {
  stops: Stop[];
  faults: string[];
}

export const STOP_LINE = /^TOUR STOP (.+) (\S+) (\S+)\r?$/;
const SILENT_DB = -60;

/** A stop may end in the frame in which the game quits. */
const OVERRUN_SECONDS = 0.25;

function measure(audio: Audio, name: string, fromSeconds: number, untilSeconds: number): Stop {
  const heard = sliceAudio(audio, Math.round(fromSeconds * audio.rateHz), Math.round(untilSeconds * audio.rateHz));
  const levelDb = energyToDb(mean(frameEnergy(heard.channels)) / heard.channels.length || 0);
  return { name, fromSeconds, untilSeconds, levelDb, peakDb: energyToDb(peakAmplitude(heard) ** 2) };
}

function clipping({ channels, rateHz }: Audio, stops: Stop[]): string[] {
  const seconds = new Set<number>();
  for (const channel of channels)
    for (let i = 0; i < channel.length; i++)
      if (Math.abs(channel[i]) >= CLIPPING_AMPLITUDE) seconds.add(Math.floor((10 * i) / rateHz) / 10);
  const places = new Map<string, number>();
  for (const at of [...seconds].sort((a, b) => a - b)) {
    const stop = stops.find(({ untilSeconds }) => at < untilSeconds);
    const place = !stop ? "after the last stop" : `${at < stop.fromSeconds ? "on the way to" : "at"} ${stop.name}`;
    if (!places.has(place)) places.set(place, at);
  }
  return [...places].map(([place, at]) => `it clips ${place}, first at ${at.toFixed(1)} s`);
}

export function judgeTour({ audio, log, status }: Movie): TourVerdict {
  const faults = [...new Set(complaintsIn(log))].map((line) => `Godot said: ${line.trim()}`);
  const recordedSeconds = frameCount(audio) / audio.rateHz;
  const stops: Stop[] = [];
  for (const line of log.split("\n").filter((text) => text.startsWith("TOUR STOP"))) {
    const [, name, from, until] = STOP_LINE.exec(line) ?? [];
    if (Number(from) >= 0 && Number(until) > Number(from))
      stops.push(measure(audio, name, Number(from), Number(until)));
    else faults.push(`"${line}" does not give a name, a start and a later end`);
  }
  for (const { name, untilSeconds, levelDb } of stops) {
    if (untilSeconds > recordedSeconds + OVERRUN_SECONDS)
      faults.push(`${name} lasts until ${untilSeconds} s, but the recording ends at ${recordedSeconds.toFixed(1)} s`);
    else if (levelDb < SILENT_DB) faults.push(`${name} is silent: its level is under ${SILENT_DB} dB`);
  }
  faults.push(...clipping(audio, stops));
  if (stops.length === 0) faults.push("the tour made no stop");
  if (!/^TOUR END\r?$/m.test(log)) faults.push("the tour did not reach its end");
  if (status !== 0) faults.push(`Godot ended with exit status ${status}`);
  return { stops, faults };
}
