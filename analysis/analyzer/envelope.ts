// The level of a recording over time, in blocks.
import { type Audio, frameCount } from "../signal/audio.ts";

/** Under this lie wind, traffic and a deconvolution's drift, which swell and fade on their own. */
const RUMBLE_HZ = 60;
/** Over this, noise is steady even in a short block, and hum hides nothing. */
const TREBLE_HZ = 2000;

/** Through two first-order high-passes. */
function blockEnergies(audio: Audio, blockFrames: number, cornerHz: number): Float64Array {
  const pole = 1 / (1 + (2 * Math.PI * cornerHz) / audio.rateHz);
  const energies = new Float64Array(Math.ceil(frameCount(audio) / blockFrames));
  for (const channel of audio.channels) {
    let [input, once, twice] = [0, 0, 0];
    for (let block = 0; block < energies.length; block++) {
      let total = 0;
      for (let i = block * blockFrames, end = Math.min(channel.length, i + blockFrames); i < end; i++) {
        const next = pole * (once + channel[i] - input);
        twice = pole * (twice + next - once);
        once = next;
        input = channel[i];
        total += twice * twice;
      }
      energies[block] += total / blockFrames;
      // In digital silence the state would otherwise sink to denormal numbers, which are slow.
      if (total < 1e-100) [once, twice] = [0, 0];
    }
  }
  return energies;
}

/** The mean energy per frame in each block, summed over channels, without rumble. */
export function envelope(audio: Audio, blockFrames: number): Float64Array {
  return blockEnergies(audio, blockFrames, RUMBLE_HZ);
}

export function trebleEnvelope(audio: Audio, blockFrames: number): Float64Array {
  return blockEnergies(audio, blockFrames, TREBLE_HZ);
}
