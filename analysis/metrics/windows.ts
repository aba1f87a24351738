// The shape of a response, as its energy in windows that double in length.
import { dbToEnergy, sum } from "../signal/series.ts";

/** Before this, a response is a few single reflections, which interfere. */
const FIRST_WINDOW_SECONDS = [0.015, 0.04] as const;
/** A part of a response counts where it is within this of all the reflected energy. */
export const COUNTED_SHARE = dbToEnergy(-35);
/** A hidden source first arrives once this share of its energy has. Chosen by hand: less would be set by a stray ray. */
const FIRST_ARRIVAL_SHARE = dbToEnergy(-30);

/** After the first arrival: 15 to 40 ms, 40 to 80 ms, 80 to 160 ms and so on. */
export function windowSeconds(window: number): readonly [from: number, to: number] {
  const end = FIRST_WINDOW_SECONDS[1] * 2 ** window;
  return window === 0 ? FIRST_WINDOW_SECONDS : [end / 2, end];
}

/** Of all the energy that arrives, in steps of time. */
export function firstArrivalStep(energy: Float64Array): number {
  let left = FIRST_ARRIVAL_SHARE * sum(energy);
  for (const [step, value] of energy.entries()) {
    left -= value;
    if (left < 0) return step;
  }
  return 0;
}

/** `energy` starts at the first arrival. There are as many windows as it reaches into. */
export function windowEnergies(energy: Float64Array, stepSeconds: number): number[] {
  const energies: number[] = [];
  for (;;) {
    const [from, to] = windowSeconds(energies.length).map((seconds) => Math.round(seconds / stepSeconds));
    if (from >= energy.length) return energies;
    energies.push(sum(energy, from, to));
  }
}
