// The report's audio clips: a synthetic shot convolved with each response of a comparison's first pair.

import { finestResponse } from "../reference/impulse-response.ts";
import { type Audio, peakAmplitude, scaleAudio } from "../signal/audio.ts";
import { convolve } from "../signal/fft.ts";
import { seededRandom } from "../signal/random.ts";
import type { Comparison } from "../validation/compare.ts";

/** A short, dull burst of noise, chosen by hand. A longer one hides the early reflections. */
const SHOT_SECONDS = 0.06;
const SHOT_FADE_SECONDS = 0.008;
const SHOT_CORNER_HZ = 1500;
const PEAK_AMPLITUDE = 0.7;

function dryShot(rateHz: number): Audio {
  const random = seededRandom(0);
  const smoothing = 1 - Math.exp((-2 * Math.PI * SHOT_CORNER_HZ) / rateHz);
  let noise = 0;
  const samples = new Float32Array(Math.round(SHOT_SECONDS * rateHz)).map((_, i) => {
    noise += smoothing * (random() - 0.5 - noise);
    return noise * Math.exp(-i / rateHz / SHOT_FADE_SECONDS);
  });
  return { rateHz, channels: [samples] };
}

interface Clip {
  name: string;
  audio: Audio;
}

/** Scales all clips by one gain, so that their levels can be compared. */
export function atOneGain(clips: Clip[]): Clip[] {
  const peak = Math.max(...clips.map(({ audio }) => peakAmplitude(audio)));
  return clips.map(({ name, audio }) => ({ name, audio: scaleAudio(audio, peak > 0 ? PEAK_AMPLITUDE / peak : 0) }));
}

/** A shot as each response gives it. */
export function shotsThrough(responses: Clip[]): Clip[] {
  const shot = dryShot(responses[0].audio.rateHz);
  return atOneGain(responses.map(({ name, audio }) => ({ name, audio: convolve(shot, audio) })));
}

export function listeningClips({ reference, takes }: Comparison): Clip[] {
  const { rateHz } = takes[0].captures[0].response;
  return shotsThrough([
    { name: "reference", audio: finestResponse(reference.echograms[0], rateHz) },
    ...takes.map(({ name, captures }) => ({ name, audio: captures[0].response })),
  ]);
}
