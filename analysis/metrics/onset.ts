// Where a response starts (ISO 3382-1, annex A).
import { type Audio, frameEnergy } from "../signal/audio.ts";
import { dbToEnergy, indexOfMax, mean } from "../signal/series.ts";

/** For DRR, the direct sound is what lies within this time of the onset. More would count the floor's reflection. */
export const DIRECT_SECONDS = 0.0025;
/** The response starts where it first comes within this of its peak, as in ISO 3382-1. */
const ONSET_DB = -20;
/** However loud the background, an arrival this near the peak is the onset. Chosen by hand. */
const HIGHEST_ONSET_DB = -6;
/** Gaussian noise passes this level above its mean once in 50 million samples. */
const NOISE_CREST_DB = 15;

function firstArrival(energy: Float64Array, backgroundEnergy: number): number | null {
  const peak = energy[indexOfMax(energy)];
  const clearOfBackground = Math.min(backgroundEnergy, peak * dbToEnergy(HIGHEST_ONSET_DB));
  const threshold = Math.max(peak * dbToEnergy(ONSET_DB), clearOfBackground);
  return peak > 0 ? energy.findIndex((value) => value >= threshold) : null;
}

/** For a response with no noise to speak of. */
export function onsetFrame(audio: Audio): number | null {
  return firstArrival(frameEnergy(audio.channels), 0);
}

/** The onset must also stand clear of the noise, and of whatever was sounding just `before` the audio. */
export function onsetInNoise(audio: Audio, before: Audio): number | null {
  const energy = frameEnergy(audio.channels);
  // Either stretch may hold some of the response, so the quieter one is the noise.
  const leadIn = energy.subarray(0, Math.floor(indexOfMax(energy) / 2));
  const noise = Math.min(mean(leadIn), mean(energy.subarray(Math.floor(0.9 * energy.length)))) || 0;
  const earlierPeak = frameEnergy(before.channels).reduce((most, value) => Math.max(most, value), 0);
  return firstArrival(energy, Math.max(noise * dbToEnergy(NOISE_CREST_DB), 2 * earlierPeak));
}
