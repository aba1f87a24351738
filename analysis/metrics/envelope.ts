// The level of a recording over time, in blocks.
import { type Audio, frameCount } from "../signal/audio.ts";

/** Outside this band lie wind, traffic and the residue of a sweep's deconvolution, which could pass for shots. */
const BROADBAND_HZ = [60, 8000] as const;
/** Here noise is steady even in a short block, and hum hides nothing. */
const TREBLE_HZ = [2000, 4000] as const;
/** Keeps a filter's corner under the Nyquist frequency at low sample rates. */
const MAX_CYCLES_PER_FRAME = 0.4;

/** Through two first-order high-passes and two low-passes, sample by sample, since the file may be long. */
function blockEnergies(audio: Audio, blockFrames: number, cornersHz: readonly [number, number]): Float64Array {
  const [low, high] = cornersHz.map((hz) => {
    const warped = Math.tan(Math.PI * Math.min(hz / audio.rateHz, MAX_CYCLES_PER_FRAME));
    return warped / (1 + warped);
  });
  const energies = new Float64Array(Math.ceil(frameCount(audio) / blockFrames));
  const states = new Float64Array(4);
  // A trapezoidal integrator (Zavalishin).
  const lowPass = (stage: number, gain: number, input: number) => {
    const step = gain * (input - states[stage]);
    states[stage] += 2 * step;
    return states[stage] - step;
  };
  for (const channel of audio.channels) {
    states.fill(0);
    for (let block = 0; block < energies.length; block++) {
      let total = 0;
      for (let i = block * blockFrames, end = Math.min(channel.length, i + blockFrames); i < end; i++) {
        const once = channel[i] - lowPass(0, low, channel[i]);
        total += lowPass(3, high, lowPass(2, high, once - lowPass(1, low, once))) ** 2;
      }
      energies[block] += total / blockFrames;
      // In digital silence the states would otherwise sink to denormal numbers, which are slow.
      if (total < 1e-100 && channel[block * blockFrames] === 0) states.fill(0);
    }
  }
  return energies;
}

/** The mean energy per frame in each block, summed over channels. */
export function envelope(audio: Audio, blockFrames: number): Float64Array {
  return blockEnergies(audio, blockFrames, BROADBAND_HZ);
}

export function trebleEnvelope(audio: Audio, blockFrames: number): Float64Array {
  return blockEnergies(audio, blockFrames, TREBLE_HZ);
}
