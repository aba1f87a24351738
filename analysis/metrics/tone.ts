// Measures a test tone: its pitch over time, and the clicks and other artefacts beside it.

import { type Audio, frameCount, frameEnergy } from "../signal/audio.ts";
import { filterAudio, risingEdge } from "../signal/fft.ts";
import { energyToDb } from "../signal/series.ts";

/**
 * What lies nearer to the tone than this is its Doppler shift and its changes of level, and no artefact. Chosen by
 * hand: a wider guard allows faster motion, and misses more of a slow wobble.
 */
const GUARD = { fromHz: 150, toHz: 250 };
export const ARTEFACT_STEP_SECONDS = 0.01;
/**
 * An artefact is compared with the tone's peak within this time. With less, a dip from interference would inflate it.
 */
const NEARBY_SECONDS = 0.25;
/** The ends of a recording are faded over this time, or they would be clicks. */
export const EDGE_SECONDS = 0.1;

/** The mean frequency in each step between two times, from the rising zero crossings. NaN where there are none. */
export function pitchTrackHz(audio: Audio, fromSeconds: number, toSeconds: number, stepSeconds: number): number[] {
  const [samples] = audio.channels;
  const crossings: number[] = [];
  for (let i = 1; i < samples.length; i++) {
    if (samples[i - 1] < 0 && samples[i] >= 0) {
      crossings.push((i - samples[i] / (samples[i] - samples[i - 1])) / audio.rateHz);
    }
  }
  let next = 0;
  const cycles = Array.from({ length: Math.floor((toSeconds - fromSeconds) / stepSeconds) + 1 }, (_, step) => {
    const seconds = fromSeconds + step * stepSeconds;
    while (crossings[next] <= seconds) next++;
    return next + (seconds - crossings[next]) / (crossings[next] - crossings[next - 1]);
  });
  return cycles.slice(1).map((count, i) => (count - cycles[i]) / stepSeconds);
}

export function withoutTone(audio: Audio, toneHz: number): Audio {
  const { rateHz } = audio;
  const edgeFrames = EDGE_SECONDS * rateHz;
  const beside = (hz: number) => risingEdge(Math.abs(hz - toneHz), GUARD.fromHz, GUARD.toHz);
  const channels = audio.channels.map((channel) =>
    channel.map((sample, i) => sample * risingEdge(Math.min(i, channel.length - 1 - i), 0, edgeFrames)),
  );
  return filterAudio({ rateHz, channels }, beside);
}

function peakEnergies(audio: Audio): Float64Array {
  const width = Math.round(ARTEFACT_STEP_SECONDS * audio.rateHz);
  const peaks = new Float64Array(Math.ceil(frameCount(audio) / width));
  for (const [i, energy] of frameEnergy(audio.channels).entries()) {
    const step = Math.floor(i / width);
    peaks[step] = Math.max(peaks[step], energy);
  }
  return peaks;
}

/** Per `ARTEFACT_STEP_SECONDS`: the peak of all but the tone, against the tone's nearby peak. NaN in silence. */
export function artefactLevelsDb(audio: Audio, toneHz: number): Float64Array {
  const tone = peakEnergies(audio);
  const reach = Math.round(NEARBY_SECONDS / ARTEFACT_STEP_SECONDS);
  return peakEnergies(withoutTone(audio, toneHz)).map((energy, i) => {
    const nearby = Math.max(...tone.subarray(Math.max(0, i - reach), i + reach + 1));
    return nearby > 0 ? energyToDb(energy / nearby) : Number.NaN;
  });
}
