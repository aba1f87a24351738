// Finds the shots (claps, balloon pops or other impulses) in a recording, and cuts out the response to each. The
// thresholds are chosen by hand: lower ones find fainter shots, and take more knocks and echoes for shots.
import { type Audio, frameCount, sliceAudio } from "../signal/audio.ts";
import { dbToEnergy, indexOfMax, mean } from "../signal/series.ts";
import { envelope, trebleEnvelope } from "./envelope.ts";
import { DIRECT_SECONDS, onsetInNoise } from "./onset.ts";
import { fadeOutFrame, withoutOffset, withoutTrailingSilence } from "./trim.ts";

export interface RecordedShot {
  /** From just before the direct sound to the end of what can be used. */
  audio: Audio;
  /** In `audio`. */
  onsetFrame: number;
  /** In the recording. */
  onsetSeconds: number;
  endSeconds: number;
  endedBy: "end of file" | "next shot" | "stray sound" | "fade-out" | "length limit";
}

export interface ShotOptions {
  /** Takes the whole recording as one response, whatever transients it holds. */
  single?: boolean;
  /** A transient that comes sooner than this after a shot is an echo of it. */
  gapSeconds?: number;
}

/** A sudden rise in level, and what follows it up to the next. `from` and `to` are in blocks. */
interface Transient {
  from: number;
  to: number;
  peakEnergy: number;
}

/** Bursts nearer than this are one shot. Chosen by hand: less takes a late echo for a shot, and more joins quick shots. */
export const DEFAULT_GAP_SECONDS = 0.5;
/** 175 s at 48 kHz. */
export const MAX_RESPONSE_FRAMES = 2 ** 23;
const BLOCK_SECONDS = 0.01;
/** A transient rises by `db` within `withinBlocks`, above the loudest of the `overBlocks` before those. */
const RISE = { db: 12, withinBlocks: 4, overBlocks: 20 };
/** A transient further than this under the loudest is a stray sound. */
const SHOT_RANGE_DB = 20;

function maxOf(energies: Float64Array, from: number, to: number): number {
  let most = 0;
  for (let i = Math.max(0, from); i < Math.min(to, energies.length); i++) most = Math.max(most, energies[i]);
  return most;
}

function risesAt(energies: Float64Array, block: number): boolean {
  const foot = block - RISE.withinBlocks;
  return energies[block] > dbToEnergy(RISE.db) * maxOf(energies, foot - RISE.overBlocks, foot);
}

function findTransients(energies: Float64Array, treble: Float64Array, gapBlocks: number): Transient[] {
  const starts: number[] = [];
  let loudestRise = 0;
  for (let block = 0; block < energies.length; block++) {
    if (!risesAt(energies, block) && !risesAt(treble, block)) continue;
    const isNew = starts.length === 0 || block - loudestRise > Math.max(gapBlocks, RISE.withinBlocks);
    if (isNew) starts.push(Math.max(0, block - RISE.withinBlocks));
    if (isNew || energies[block] > energies[loudestRise]) loudestRise = block;
  }
  return starts.map((from, i) => {
    const to = starts[i + 1] ?? energies.length;
    return { from, to, peakEnergy: maxOf(energies, from, to) };
  });
}

/** The start of the background noise is a transient too, but it does not die away. */
function shotsAmong(transients: Transient[], energies: Float64Array): Transient[] {
  const loudest = transients[indexOfMax(transients.map((transient) => transient.peakEnergy))];
  const diesAway = ({ from, to, peakEnergy }: Transient) =>
    mean(energies.subarray(Math.floor((from + 3 * to) / 4), to)) < peakEnergy * dbToEnergy(-RISE.db);
  const isLoud = (transient: Transient) => transient.peakEnergy >= loudest.peakEnergy * dbToEnergy(-SHOT_RANGE_DB);
  return transients.filter((transient) => transient === loudest || (isLoud(transient) && diesAway(transient)));
}

function cutShot(
  recording: Audio,
  from: number,
  to: number,
  leadFrames: number,
  ending: RecordedShot["endedBy"],
): RecordedShot {
  const { rateHz } = recording;
  const limit = Math.min(to, from + MAX_RESPONSE_FRAMES);
  const stretch = withoutTrailingSilence(sliceAudio(recording, from, limit));
  const onset = onsetInNoise(stretch, sliceAudio(recording, from - leadFrames, from)) ?? 0;
  const start = Math.max(0, onset - Math.round(DIRECT_SECONDS * rateHz));
  const response = sliceAudio(stretch, start);
  const fade = fadeOutFrame(response);
  const audio = sliceAudio(response, 0, fade);
  return {
    audio,
    onsetFrame: onset - start,
    onsetSeconds: (from + onset) / rateHz,
    endSeconds: (from + start + frameCount(audio)) / rateHz,
    endedBy: fade !== undefined ? "fade-out" : limit < to ? "length limit" : ending,
  };
}

/** In order of time; none in silence. */
export function findShots(
  audio: Audio,
  { single, gapSeconds = DEFAULT_GAP_SECONDS }: ShotOptions = {},
): RecordedShot[] {
  const recording = withoutOffset(audio);
  const blockFrames = Math.ceil(BLOCK_SECONDS * audio.rateHz);
  const energies = envelope(recording, blockFrames);
  const gapBlocks = (gapSeconds * audio.rateHz) / blockFrames;
  const transients = findTransients(energies, trebleEnvelope(recording, blockFrames), gapBlocks);
  const shots = shotsAmong(transients, energies);
  return (single ? shots.slice(0, 1) : shots).map((transient, i) => {
    const isLast = single || transient.to === energies.length;
    const ending = isLast ? "end of file" : shots[i + 1]?.from === transient.to ? "next shot" : "stray sound";
    const to = isLast ? frameCount(audio) : transient.to * blockFrames;
    return cutShot(recording, transient.from * blockFrames, to, RISE.withinBlocks * blockFrames, ending);
  });
}
