// Mono sound as a row of samples, and the ways to make and combine it. Times are in seconds.
import type { Random } from "../../../analysis/signal/random.ts";

export const RATE_HZ = 48000;
/** No partial is made above this. */
export const TOP_HZ = 17000;
export const TAU = 2 * Math.PI;

export type Samples = Float32Array;
export type Curve = (seconds: number) => number;

export const framesIn = (seconds: number) => Math.round(seconds * RATE_HZ);
export const silence = (seconds: number): Samples => new Float32Array(framesIn(seconds));
export const between = (random: Random, low: number, high: number) => low + (high - low) * random();
/** As likely in each octave. */
export const logBetween = (random: Random, low: number, high: number) => low * (high / low) ** random();

export function render(seconds: number, curve: Curve): Samples {
  const samples = silence(seconds);
  for (let i = 0; i < samples.length; i++) samples[i] = curve(i / RATE_HZ);
  return samples;
}

export function noise(seconds: number, random: Random): Samples {
  return render(seconds, () => 2 * (random() - random()));
}

/** In place. */
export function shape(samples: Samples, gain: Curve): Samples {
  for (let i = 0; i < samples.length; i++) samples[i] *= gain(i / RATE_HZ);
  return samples;
}

/** From 0 to 1 with no corner at either end. */
export function ease(x: number): number {
  return x <= 0 ? 0 : x >= 1 ? 1 : x * x * (3 - 2 * x);
}

/** Rises, and falls 60 dB in `ring`. */
export function decayEnvelope(attack: number, ring: number): Curve {
  return (t) => ease(t / attack) * Math.exp((-6.91 * t) / ring);
}

/** Rises, holds, and is silent at `end`. */
export function sustainEnvelope(attack: number, release: number, end: number): Curve {
  return (t) => ease(t / attack) * ease((end - t) / release);
}

/** What runs past the end comes in at the start, which is how a loop has no seam. */
export function addWrapped(loop: Samples, part: Samples, at = 0, gain = 1): Samples {
  let to = ((framesIn(at) % loop.length) + loop.length) % loop.length;
  for (let i = 0; i < part.length; i++) {
    loop[to] += gain * part[i];
    if (++to === loop.length) to = 0;
  }
  return loop;
}

export type Layer = [samples: Samples, gain: number, at?: number];

/** Long enough for all of them. */
export function layered(...layers: Layer[]): Samples {
  const total = new Float32Array(Math.max(...layers.map(([samples, , at = 0]) => framesIn(at) + samples.length)));
  for (const [samples, gain, at] of layers) addWrapped(total, samples, at, gain);
  return total;
}

/** Scatters grains at random times. Their density, a second, may change. */
export function scatter(into: Samples, random: Random, density: Curve, grain: () => Layer): Samples {
  const STEP_SECONDS = 0.0002;
  for (let t = 0; t < into.length / RATE_HZ; t += STEP_SECONDS) {
    if (random() >= density(t) * STEP_SECONDS) continue;
    const [samples, gain] = grain();
    addWrapped(into, samples, t + STEP_SECONDS * random(), gain);
  }
  return into;
}

/** Wanders between 0 and 1, through so many random points in each period. */
export function smoothNoise(random: Random, period: number, points: number): Curve {
  const values = Array.from({ length: points }, random);
  return (t) => {
    const place = (t / period) * points;
    const index = Math.floor(place);
    const from = values[index % points];
    return from + (values[(index + 1) % points] - from) * ease(place - index);
  };
}
