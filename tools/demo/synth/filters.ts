import type { Random } from "../../../analysis/signal/random.ts";
import { type Curve, decayEnvelope, noise, RATE_HZ, type Samples, shape } from "./samples.ts";

export type Filter = (samples: Samples) => Samples;

/** A swept filter is retuned this often. Chosen by hand: more is faster, and makes the sweep coarser. */
const FRAMES_PER_TUNING = 16;

/** Simper's trapezoidal state-variable filter, which stays stable while it is swept. */
function stateVariable(low: number, band: number, high: number) {
  return (hz: number | Curve, q = Math.SQRT1_2): Filter =>
    (samples) => {
      const out = new Float32Array(samples.length);
      const damping = 1 / q;
      let g = 0;
      let scale = 0;
      let first = 0;
      let second = 0;
      for (let i = 0; i < samples.length; i++) {
        if (i === 0 || (typeof hz !== "number" && i % FRAMES_PER_TUNING === 0)) {
          g = Math.tan((Math.PI * (typeof hz === "number" ? hz : hz(i / RATE_HZ))) / RATE_HZ);
          scale = 1 / (1 + g * (g + damping));
        }
        const passed = scale * (first + g * (samples[i] - second));
        const below = second + g * passed;
        first = 2 * passed - first;
        second = 2 * below - second;
        out[i] = low * below + band * damping * passed + high * (samples[i] - damping * passed - below);
      }
      return out;
    };
}

export const lowPass = stateVariable(1, 0, 0);
export const bandPass = stateVariable(0, 1, 0);
export const highPass = stateVariable(0, 0, 1);
export const boost = (hz: number, q: number, gain: number) => stateVariable(1, gain, 1)(hz, q);

/** Rounds off what nears `ceiling`. */
export function saturate(ceiling: number): Filter {
  return (samples) => samples.map((sample) => ceiling * Math.tanh(sample / ceiling));
}

export function filtered(samples: Samples, ...filters: Filter[]): Samples {
  return filters.reduce((result, filter) => filter(result), samples);
}

/** The filters run on into a second lap, whose start then has the ring of the loop's end. A sweep must repeat too. */
export function filteredLoop(loop: Samples, ...filters: Filter[]): Samples {
  const laps = new Float32Array(loop.length + Math.min(loop.length, RATE_HZ));
  laps.set(loop);
  laps.set(loop.subarray(0, laps.length - loop.length), loop.length);
  const result = filtered(laps, ...filters);
  result.copyWithin(0, loop.length);
  return result.slice(0, loop.length);
}

/** Filtered noise that is struck, and has died away by its end. */
export function burst(random: Random, attack: number, ring: number, ...filters: Filter[]): Samples {
  return shape(filtered(noise(attack + 1.3 * ring, random), ...filters), decayEnvelope(attack, ring));
}
